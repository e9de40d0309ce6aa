export interface WordScore {
  /** BM25, scaled so that a text of usual length with each word of the query once gets 1. */
  match: number;
  /** The share of the query that the text holds, rare words counting for more. */
  coverage: number;
  /** The places in the query of the terms that it holds. */
  held: number[];
  /** How many terms the text has. */
  length: number;
}

export interface WordScorer {
  /** Of each term, in the query's order. They add up to 1. */
  weights: number[];
  /** Takes a text's terms, joined by spaces, and their number. */
  score(terms: string, length: number): WordScore;
}

export interface Corpus {
  entries: number;
  terms: number;
  /** How many entries hold each term of the query. */
  holding: number[];
}

const K1 = 1.2;
const B = 0.6;

export function countTerm(terms: string, term: string): number {
  let count = 0;
  for (let at = terms.indexOf(term); at >= 0; at = terms.indexOf(term, at + term.length)) {
    if ((terms[at - 1] ?? ' ') === ' ' && (terms[at + term.length] ?? ' ') === ' ') count++;
  }
  return count;
}

export function wordScorer(query: Map<string, number>, corpus: Corpus): WordScorer {
  const wanted = [...query.keys()];
  // A few texts say little about which words are rare, so they are taken as part of a somewhat larger collection.
  const rarity = (holding: number): number => Math.log((corpus.entries + 10) / (Math.max(1, holding) + 0.5));
  const raw = [...query.values()].map((share, at) => share * rarity(corpus.holding[at] ?? 0));
  const total = raw.reduce((sum, weight) => sum + weight, 0);
  const weights = raw.map((weight) => weight / total);
  const usualLength = corpus.terms / corpus.entries || 1;
  return {
    weights,
    score(terms, length) {
      const damping = K1 * (1 - B + (B * length) / usualLength);
      const score: WordScore = { match: 0, coverage: 0, held: [], length };
      for (const [at, weight] of weights.entries()) {
        const count = countTerm(terms, wanted[at] as string);
        if (count === 0) continue;
        score.match += (weight * count * (K1 + 1)) / (count + damping);
        score.coverage += weight;
        score.held.push(at);
      }
      return score;
    },
  };
}
