import { wordsOf } from './words-of.ts';

const MOST_CHARACTERS = 2000;
const MOST_TERMS = 64;

/** The terms to look for, each with its share of one word. Common words count only when there are no others. */
export function queryTerms(query: string): Map<string, number> {
  const words = wordsOf(query.slice(0, MOST_CHARACTERS));
  const telling = words.filter(({ common }) => !common);
  const shares = (telling.length ? telling : words).flatMap(({ terms }) =>
    terms.map((term): [string, number] => [term, 1 / terms.length]),
  );
  return new Map([...new Map(shares)].slice(0, MOST_TERMS));
}
