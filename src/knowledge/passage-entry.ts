import type { Passage } from '../protocol/knowledge.ts';
import type { Entry } from '../search/open-search.ts';

type Content = Pick<Passage, 'title' | 'text' | 'url'>;

/** A passage is stored only in the search: its title as the text's first line, and its address in the key. */
export const toEntry = (number: number, { title, text, url }: Content): Entry => ({
  key: url ? `${number} ${url}` : String(number),
  text: `${title.replace(/\s+/g, ' ')}\n${text}`,
});

export function fromEntry({ key, text }: Entry): Content {
  const end = text.indexOf('\n');
  return { title: text.slice(0, end), text: text.slice(end + 1), url: key.split(' ')[1] ?? null };
}
