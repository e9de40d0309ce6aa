import { bestFirst, type Match } from './judge.ts';

/** How much the share of the query that a whole source holds counts, beside its entries' own scores. */
const COVERAGE_WEIGHT = 0.6;

/**
 * Takes entries best first, each with the query's terms that it holds, and gives each source's best. A source gains by
 * every further entry, each half as much as the last, and by holding the query's words anywhere at all.
 */
export function rankSources<Hit extends Match & { source: string; held: number[] }>(
  hits: Hit[],
  weights: number[],
): Hit[] {
  const ranked = [...Map.groupBy(hits, ({ source }) => source).values()].flatMap((entries) => {
    const shown = entries.find(({ related }) => related);
    if (!shown) return [];
    const terms = [...new Set(entries.flatMap(({ held }) => held))];
    const coverage = terms.reduce((sum, term) => sum + (weights[term] as number), 0);
    const sum = entries.reduce((total, { score }, place) => total + score / 2 ** place, 0);
    return { ...shown, score: (sum + COVERAGE_WEIGHT * coverage) / 2 };
  });
  return bestFirst(ranked);
}
