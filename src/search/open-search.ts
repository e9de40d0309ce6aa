import type { Logger } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Queue } from '../queue/queue.ts';
import { entriesWith } from './full-text.ts';
import { queryTerms } from './query-terms.ts';
import { countTerm, type WordScore, wordScorer } from './word-scorer.ts';
import { termsIn } from './words-of.ts';

export interface Entry {
  /** The caller's own name for it within its source, such as a passage's number. */
  key: string;
  /** All that it should be found by, such as title, headings and body. Meaning is taken from about 1,000 characters. */
  text: string;
}

export interface Match {
  /** Above 0, and about 1 for a very good match. Comparable only within one query. */
  score: number;
  /** False when it is merely the least bad: it shares little of the query's words, and is not close in meaning. */
  relevant: boolean;
}

export interface Hit extends Entry, Match {
  source: string;
}

export interface FindOptions {
  limit: number;
  /**
   * How long to wait for the query's embedding before ranking by words alone; 250 unless given. A model that is not
   * loaded is never waited for. On the path of a spoken turn, pass about 15.
   */
  waitMs?: number;
}

/**
 * Texts that are searched together, and never with those of another collection. A source is whatever is replaced or
 * removed as one: a document, a fact, a chat. Writes take the caller's transaction; `find` must be called outside it.
 */
export interface Collection {
  /**
   * Its words can be found as soon as the transaction commits, and its meaning a little later. This holds the thread for
   * about 0.3 ms a paragraph, so add a long document some 20 entries to a commit.
   */
  add(trx: Database, source: string, entries: Entry[]): Promise<void>;
  /** Removes a source's entries, or only `most` of them so that a long one can go in steps. Returns how many went. */
  remove(trx: Database, source: string, most?: number): Promise<number>;
  /**
   * Best first; any text is a valid query. To look for near-duplicates, pass the new text and compare it with the first
   * few hits: a text and its contradiction rank alike, so no score can say that two mean the same.
   */
  find(query: string, options: FindOptions): Promise<Hit[]>;
}

/** Ranks by words in any script and, once the embedding model is there, by meaning too. */
export interface Search {
  /** Costs nothing, and needs no setting up. With `botId` it is that bot's own, and is deleted with the bot. */
  collection(name: string, botId?: string): Collection;
  /** Ranks up to a few thousand texts that are not stored, best first. What it learns of each is kept for the next call. */
  rank(query: string, texts: string[], options: FindOptions): Promise<(Match & { index: number })[]>;
}

export interface SearchParts {
  db: Database;
  commit: Commit;
  queue: Queue;
  log: Logger;
  modelsDir: string;
  onStop(cleanup: () => unknown): void;
}

const judge = ({ match, coverage }: WordScore): Match => ({ score: match, relevant: coverage >= 0.3 });
const best = <T extends Match>(all: T[], limit: number): T[] =>
  all
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);

export function openSearch({ db }: SearchParts): Search {
  return {
    collection(kind, botId) {
      const name = botId ? `${kind}/${botId}` : kind;
      const rowIn = (from: Database) =>
        from.selectFrom('search_collections').selectAll().where('name', '=', name).executeTakeFirst();
      return {
        async add(trx, source, entries) {
          const { id } =
            (await rowIn(trx)) ??
            (await trx
              .insertInto('search_collections')
              .values({ name, bot_id: botId })
              .returning('id')
              .executeTakeFirstOrThrow());
          for (const { key, text } of entries) {
            const terms = termsIn(text);
            await trx
              .insertInto('search_entries')
              .values({ collection: id, source, key, text, terms: terms.join(' '), length: terms.length })
              .execute();
          }
        },
        async remove(trx, source, most = Number.MAX_SAFE_INTEGER) {
          const row = await rowIn(trx);
          if (!row) return 0;
          const ids = trx
            .selectFrom('search_entries')
            .select('id')
            .where('collection', '=', row.id)
            .where('source', '=', source)
            .limit(most);
          return Number(
            (await trx.deleteFrom('search_entries').where('id', 'in', ids).executeTakeFirst()).numDeletedRows,
          );
        },
        async find(query, { limit }) {
          const row = await rowIn(db);
          if (!row) return [];
          const terms = queryTerms(query);
          const lists = await entriesWith(db, row.id, [...terms.keys()], 2000);
          const scorer = wordScorer(terms, { ...row, holding: lists.map((ids) => ids.length) });
          const sums = new Map<number, number>();
          for (const [at, ids] of lists.entries())
            for (const id of ids) sums.set(id, (sums.get(id) ?? 0) + (scorer.weights[at] ?? 0));
          const ids = [...sums]
            .sort((a, b) => b[1] - a[1])
            .slice(0, limit + 60)
            .map(([id]) => id);
          const rows = await db.selectFrom('search_entries').selectAll().where('id', 'in', ids).execute();
          return best(
            rows.map(({ source, key, text, terms, length }) => ({
              source,
              key,
              text,
              ...judge(scorer.score(terms, length)),
            })),
            limit,
          );
        },
      };
    },
    async rank(query, texts, { limit }) {
      const terms = queryTerms(query);
      const all = texts.map(termsIn).map((list) => ({ terms: list.join(' '), length: list.length }));
      const scorer = wordScorer(terms, {
        entries: all.length,
        terms: all.reduce((sum, { length }) => sum + length, 0),
        holding: [...terms.keys()].map((term) => all.filter((one) => countTerm(one.terms, term)).length),
      });
      return best(
        all.map((one, index) => ({ index, ...judge(scorer.score(one.terms, one.length)) })),
        limit,
      );
    },
  };
}
