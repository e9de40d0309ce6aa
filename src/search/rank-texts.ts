import { setImmediate, setTimeout } from 'node:timers/promises';
import type { FindOptions } from './collection.ts';
import { UNHURRIED_MS } from './embed-backlog.ts';
import { bestFirst, judge, type Match } from './judge.ts';
import type { Meaning } from './meaning.ts';
import { queryTerms } from './query-terms.ts';
import { countTerm, wordScorer } from './word-scorer.ts';
import { termsIn } from './words-of.ts';

export type RankTexts = (
  query: string,
  texts: string[],
  options: FindOptions,
) => Promise<(Match & { index: number })[]>;

interface Learned {
  terms: string;
  length: number;
  vector?: Int8Array;
}

const MOST_KEPT = 10_000;
const BATCH = 32;

export function createRankTexts(meaning: Meaning): RankTexts {
  const known = new Map<string, Learned>();
  let embedding = false;

  async function learn(texts: string[]): Promise<Learned[]> {
    if (known.size > MOST_KEPT) known.clear();
    const all: Learned[] = [];
    for (const text of texts) {
      let learned = known.get(text);
      if (!learned) {
        const terms = termsIn(text);
        learned = { terms: terms.join(' '), length: terms.length };
        if (known.set(text, learned).size % BATCH === 0) await setImmediate();
      }
      all.push(learned);
    }
    return all;
  }

  async function embedKnown(): Promise<void> {
    // The turn that brought these texts goes first.
    await setTimeout(meaning.isLoaded() ? 2000 : UNHURRIED_MS, undefined, { ref: false });
    const waiting = [...known].filter(([, { vector }]) => !vector);
    while (waiting.length) {
      const batch = waiting.splice(0, BATCH);
      const vectors = await meaning.embed(batch.map(([text]) => text));
      for (const [at, [, learned]] of batch.entries()) learned.vector = vectors[at];
    }
  }

  return async (query, texts, { limit, waitMs }) => {
    if (texts.length === 0) return [];
    const [vector, all] = await Promise.all([meaning.ofQuery(query, waitMs), learn(texts)]);
    if (!embedding && all.some((learned) => !learned.vector)) {
      embedding = true;
      // The model's failure has been logged, and a later call tries again.
      embedKnown()
        .catch(() => {})
        .finally(() => {
          embedding = false;
        });
    }
    const wanted = queryTerms(query);
    const scorer = wordScorer(wanted, {
      entries: all.length,
      terms: all.reduce((sum, { length }) => sum + length, 0),
      holding: [...wanted.keys()].map((term) => all.filter(({ terms }) => countTerm(terms, term)).length),
    });
    const matches = all.map((one, index) => ({
      index,
      ...judge(scorer.score(one.terms, one.length), vector, one.vector),
    }));
    return bestFirst(matches).slice(0, limit);
  };
}
