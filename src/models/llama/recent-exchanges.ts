import { isDeepStrictEqual } from 'node:util';
import type { HistoryItem } from './engine-types.ts';

/** Counts of the exchanges before the newest message. */
const MAX_EXCHANGES = 14;
const FRESH_EXCHANGES = 7;
/** About 200 tokens, all of which are read before the first word. */
const FRESH_CHARACTERS = 900;
/** What the chat template's marks around a message cost. */
const MARK_CHARACTERS = 20;

const textOf = (item: HistoryItem): string => (item.type === 'model' ? item.response.join('') : item.text);
const sizeOf = (items: HistoryItem[]): number =>
  items.reduce((total, item) => total + MARK_CHARACTERS + textOf(item).length, 0);

/** As many of the last exchanges as are quickly read, and always the very last. */
function freshStart(earlier: HistoryItem[]): HistoryItem[] {
  let kept = earlier.slice(-2 * FRESH_EXCHANGES);
  while (kept.length > 2 && sizeOf(kept) > FRESH_CHARACTERS) kept = kept.slice(2);
  return kept;
}

/**
 * Picks the end of a chat, in which the user and the model alternate, for one of the model's contexts. What the context
 * has read costs nothing, so a chat that goes on keeps its start. One that is resumed, or has grown too long, starts afresh.
 */
export function followChat(): (chat: HistoryItem[]) => HistoryItem[] {
  let held: HistoryItem[] = [];
  return (chat) => {
    if (!chat.length) return chat;
    const earlier = chat.slice(0, -2);
    const continued = [0, 1, 2]
      .map((added) => earlier.slice(-(held.length + 2 * added)))
      .find((end) => held.length > 0 && isDeepStrictEqual(end.slice(0, held.length), held));
    held = continued && continued.length <= 2 * MAX_EXCHANGES ? continued : freshStart(earlier);
    return [...held, ...chat.slice(-2)];
  };
}
