import { estimateTokens } from '../../agent/fit-context.ts';
import type { Database } from '../../db/schema.ts';
import type { Fact } from '../../protocol/facts.ts';
import type { Collection } from '../../search/open-search.ts';
import { FACT_COLUMNS } from './facts.ts';
import { topicMeant } from './topic-of.ts';
import { gistOf, shareIn } from './wording.ts';

export type Known = Pick<Fact, 'id' | 'fact'>;

export interface FactFinder {
  /** Facts for a prompt, within `tokens`. `standing` does not depend on `query`, and is every fact while they fit. */
  forPrompt(query: string, tokens: number): Promise<{ standing: Known[]; relevant: Known[] }>;
  /** The facts that a quotation, a few of their words or a phrase such as "where I live" may mean. */
  meantBy(phrase: string): Promise<Fact[]>;
  /** The closest facts, best first. */
  near(text: string, limit: number): Promise<Known[]>;
}

const MAX_STANDING = 400;
const MAX_RELEVANT = 12;
const MAX_CANDIDATES = 50;
const MAX_QUERY_CHARACTERS = 2000;
/** A spoken turn does not wait for a slow embedding. */
const WAIT_MS = 15;

function fitting(facts: Known[], tokens: number): Known[] {
  let left = tokens;
  return facts.filter(({ fact }) => {
    const size = estimateTokens(fact) + 1;
    if (size > left) return false;
    left -= size;
    return true;
  });
}

export function createFactFinder(db: Database, index: Collection): FactFinder {
  const facts = db.selectFrom('facts').select(FACT_COLUMNS);
  const oldest = db.selectFrom('facts').select(['id', 'fact']).orderBy('seq');

  async function near(text: string, limit: number): Promise<Known[]> {
    if (!text.trim()) return [];
    const hits = await index.find(text.slice(-MAX_QUERY_CHARACTERS), { limit, waitMs: WAIT_MS });
    return hits.map(({ source, text: fact }) => ({ id: source, fact }));
  }

  async function byWords(phrase: string): Promise<Fact[]> {
    const aboutSelf = /^(?:where |that )?I\b(?!.*\bmy\b)/.test(phrase);
    // A quotation may hold only common words, as "The Who" does.
    const holds = (fact: string): boolean =>
      shareIn(phrase, fact) === 1 || (phrase.includes(' ') && ` ${fact}`.includes(` ${phrase}`));
    const ids = (await near(phrase, MAX_CANDIDATES))
      .filter(({ fact }) => holds(fact) && !(aboutSelf && /^(?:My|(?:The )?\w+['’]s) /.test(fact)))
      .map(({ id }) => id);
    return facts.where('id', 'in', ids).execute();
  }

  return {
    near,
    async forPrompt(query, tokens) {
      const first = await oldest.limit(MAX_STANDING + 1).execute();
      if (first.length <= MAX_STANDING && fitting(first, tokens).length === first.length) {
        return { standing: first, relevant: [] };
      }
      const identity = await oldest.where('category', '=', 'identity').limit(MAX_CANDIDATES).execute();
      const standing = fitting([...new Map([...identity, ...first].map((one) => [one.id, one])).values()], tokens / 2);
      const shown = new Set(standing.map(({ id }) => id));
      const others = (await near(query, MAX_RELEVANT)).filter(({ id }) => !shown.has(id));
      return { standing, relevant: fitting(others, Math.max(tokens / 2, estimateTokens(others[0]?.fact ?? '') + 1)) };
    },
    async meantBy(phrase) {
      const topic = topicMeant(phrase);
      const ways = [
        () => facts.where((row) => row('gist', '=', gistOf(phrase)).or('id', '=', phrase)).execute(),
        async () => (topic ? facts.where('topic', '=', topic).limit(MAX_CANDIDATES).execute() : []),
        async () => (topic === 'home' ? facts.where('topic', '=', 'move').limit(MAX_CANDIDATES).execute() : []),
        () => byWords(phrase),
      ];
      for (const way of ways) {
        const found = await way();
        if (found.length) return found;
      }
      return [];
    },
  };
}
