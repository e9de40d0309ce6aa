export const UNTITLED = 'New Chat';

const MAX_TITLE_CHARACTERS = 48;

/** A chat's name, from its first words. */
export function titleOf(text: string): string {
  const characters = [...text.slice(0, 1000).replace(/\s+/g, ' ').trim()];
  if (characters.length <= MAX_TITLE_CHARACTERS) return characters.join('');
  return `${characters.slice(0, MAX_TITLE_CHARACTERS).join('').replace(/ \S*$/, '')}…`;
}
