import type { SearchObject } from 'imapflow';
import type { Inbox } from './with-inbox.ts';

export interface Wanted {
  unread?: boolean;
  search?: string;
}

const FIRST_WINDOW = 500;
const MAX_WORDS = 8;

function criteriaOf({ unread, search = '' }: Wanted): SearchObject {
  const words = (search.match(/[^\s"\p{Cc}]+/gu) ?? []).slice(0, MAX_WORDS);
  // The library takes one `text` only, so "all of these" is written as "none of them is missing".
  const text =
    words.length > 1 ? { not: { or: words.map((word) => ({ not: { text: word } })) } } : words[0] && { text: words[0] };
  return { deleted: false, ...(unread && { seen: false }), ...text };
}

/** The positions of the latest `count` matches. It looks back in growing windows, so old mail costs nothing if new mail will do. */
export async function findMessages({ imap, folder }: Inbox, wanted: Wanted, count: number): Promise<number[]> {
  const found: number[] = [];
  for (let last = folder.exists, size = FIRST_WINDOW; last > 0 && found.length < count; last -= size, size *= 4) {
    const matches = await imap.search({ ...criteriaOf(wanted), seq: `${Math.max(1, last - size + 1)}:${last}` });
    if (!matches) throw new Error('The search failed.');
    found.push(...matches.sort((a, b) => b - a).slice(0, count - found.length));
  }
  return found;
}
