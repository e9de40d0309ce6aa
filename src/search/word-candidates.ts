import type { Database } from '../db/schema.ts';
import { entriesWith } from './full-text.ts';
import { keepBest } from './keep-best.ts';
import { queryTerms } from './query-terms.ts';
import { type WordScorer, wordScorer } from './word-scorer.ts';

/** Bounds a query's work. A term that more entries hold says little, and still counts when candidates are scored. */
const MOST_LISTED = 2000;

/** The entries that hold most of the query's rarer words, and the means to score them. */
export async function wordCandidates(
  db: Database,
  collection: { id: number; entries: number; terms: number },
  query: string,
  count: number,
): Promise<{ ids: number[]; scorer: WordScorer }> {
  const wanted = queryTerms(query);
  const terms = [...wanted.keys()];
  const lists = await entriesWith(
    db,
    collection.id,
    terms.map((term) => [term]),
    MOST_LISTED,
  );
  const isCut = (at: number): boolean => lists[at]?.length === MOST_LISTED;
  const holding = lists.map((ids, at) => (isCut(at) ? Math.sqrt(MOST_LISTED * collection.entries) : ids.length));
  const scorer = wordScorer(wanted, { ...collection, holding });

  // Frequent words may be rare together, as a colour and a size are in a catalogue.
  // The rarest, whose list reaches furthest back, leads the lookup.
  const frequent = terms
    .flatMap((term, at) => (isCut(at) ? { term, oldest: lists[at]?.at(-1) as number } : []))
    .sort((a, b) => a.oldest - b.oldest)
    .map(({ term }) => term);
  const [together = []] = frequent.length > 1 ? await entriesWith(db, collection.id, [frequent], MOST_LISTED) : [];
  const sums = new Map<number, number>();
  for (const [at, ids] of lists.entries()) {
    const weight = scorer.weights[at] as number;
    for (const id of isCut(at) ? new Set([...together, ...ids]) : ids) sums.set(id, (sums.get(id) ?? 0) + weight);
  }
  const best = keepBest(count);
  for (const [id, sum] of sums) best.offer(id, sum);
  return { ids: best.ids(), scorer };
}
