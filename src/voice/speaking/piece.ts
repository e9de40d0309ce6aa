/** How good a place the end of a piece is for ending a phrase. `none` lies inside a name, an amount or a date. */
export const Break = { none: 0, word: 1, clause: 2, sentence: 3 } as const;
export type Break = (typeof Break)[keyof typeof Break];

/** The smallest part of a reply that is never split: a word, a link, a stage direction, a line of code. */
export interface Piece {
  /** As written, with the whitespace before it. */
  written: string;
  /** What it adds to the speech, with a space before it if it had one. */
  said: string;
  after: Break;
}

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** A set of the words in a list that is separated by whitespace. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
