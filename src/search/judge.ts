import type { WordScore } from './word-scorer.ts';

export interface Match {
  /** Above 0, and about 1 for a very good match. Comparable only within one query. */
  score: number;
  /** False when it is merely the least bad: it shares little of the query's words, and is not close in meaning. */
  relevant: boolean;
  /** A lower bar, for when a miss costs more than noise: it shares a word with the query, or seems to be on its subject. */
  related: boolean;
}

/** Cosines that the embedding model gives to texts that are unrelated, on one subject, alike, and question and answer. */
const UNRELATED = 0.5;
const RELATED = 0.62;
const ALIKE = 0.65;
const CLOSE = 0.69;
/** The model finds a text of one word, such as "Okay", this much too close to everything. */
const BREVITY = 0.12;
/** What a typical answer's cosine has over `UNRELATED`. */
const TYPICAL_LIFT = 0.3;
const MEANING_WEIGHT = 2;

function cosine(a: Int8Array, b: Int8Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    const x = a[at] as number;
    const y = b[at] as number;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product / Math.sqrt(squaresA * squaresB);
}

/** Weighs words and meaning together. Where either vector is missing, words stand in for meaning. */
export function judge({ match, coverage, length }: WordScore, query?: Int8Array, text?: Int8Array): Match {
  const similarity = query && text && cosine(query, text) - BREVITY / Math.max(1, length) ** 2;
  const lift = similarity === undefined ? TYPICAL_LIFT * coverage : Math.max(0, similarity - UNRELATED);
  return {
    score: (match + MEANING_WEIGHT * lift) / (1 + MEANING_WEIGHT * TYPICAL_LIFT),
    relevant: coverage >= 0.6 || (similarity ?? 0) >= CLOSE || (coverage >= 0.3 && (similarity ?? 1) >= ALIKE),
    related: coverage > 0 || (similarity ?? 0) >= RELATED,
  };
}

export const bestFirst = <T extends Match>(matches: T[]): T[] =>
  matches.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
