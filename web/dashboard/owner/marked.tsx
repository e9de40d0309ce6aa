import type { ReactNode } from 'react';

const SHORTEST_MARKED = 3;

/** `text`, with the words of `query` highlighted. With `lead`, it starts about that many characters before the first. */
export function Marked({ text, query, lead }: { text: string; query: string; lead?: number }): ReactNode {
  const words = query.match(/[\p{L}\p{N}]+/gu)?.filter(({ length }) => length >= SHORTEST_MARKED);
  if (!words?.length) return text;
  const parts = text.split(new RegExp(`(${words.join('|')})`, 'iu'));
  const [before = ''] = parts;
  if (lead && parts.length > 1 && before.length > lead) parts[0] = `…${before.slice(-lead).replace(/^\S*\s/, '')}`;
  // biome-ignore lint/suspicious/noArrayIndexKey: a part's place is all the identity it has.
  return parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}
