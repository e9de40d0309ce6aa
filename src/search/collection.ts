import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Backlog } from './embed-backlog.ts';
import type { EraseEntries } from './erase-entries.ts';
import { bestFirst, judge, type Match } from './judge.ts';
import type { Meaning } from './meaning.ts';
import { rankSources } from './rank-sources.ts';
import { toVector, type VectorIndex } from './vector-index.ts';
import { wordCandidates } from './word-candidates.ts';
import { termsIn } from './words-of.ts';

export interface Entry {
  /** The caller's own name for it within its source, such as a passage's number. */
  key: string;
  /** All that it should be found by, such as title, headings and body. Meaning is taken from about 1,000 characters. */
  text: string;
  /** More words to find it by, which have no part in its meaning, such as its date. */
  tags?: string;
}

export interface Hit extends Omit<Entry, 'tags'>, Match {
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
   * about 0.2 ms a paragraph, so add a long document some 20 entries to a commit.
   */
  add(trx: Database, source: string, entries: Entry[]): Promise<void>;
  /** Removes a short source's entries: a paragraph takes about 1 ms. Returns how many went. */
  remove(trx: Database, source: string): Promise<number>;
  /** Removes a source of any length, in commits of its own. Resolves to false if `forMs` was not enough. */
  erase(source: string, commit: Commit, forMs: number): Promise<boolean>;
  /**
   * Best first; any text is a valid query. To look for near-duplicates, pass the new text and compare it with the first
   * few hits: a text and its contradiction rank alike, so no score can say that two mean the same.
   */
  find(query: string, options: FindOptions): Promise<Hit[]>;
  /**
   * The sources that say most about the query, each by its best entry. Those that are not `related` are left out,
   * as are entries that `except` picks.
   */
  findSources(query: string, options: FindOptions & { except?(source: string, key: string): boolean }): Promise<Hit[]>;
}

export interface CollectionParts {
  db: Database;
  meaning: Meaning;
  vectors: VectorIndex;
  backlog: Backlog;
  erase: EraseEntries;
}

type Except = (source: string, key: string) => boolean;

const ROWS_A_STATEMENT = 500;
const SPARE_CANDIDATES = 40;
/** Sources are ranked from a wide net of entries, of which each may keep only so many. */
const SOURCES = { listed: 1500, scored: 240, each: 12 };

export function openCollection(
  { db, meaning, vectors, backlog, erase }: CollectionParts,
  name: string,
  botId?: string,
): Collection {
  const rowIn = (from: Database) =>
    from
      .selectFrom('search_collections')
      .select(['id', 'entries', 'terms'])
      .where('name', '=', name)
      .where('bot_id', botId ? '=' : 'is', botId ?? null)
      .executeTakeFirst();

  async function spreadOverSources(ids: number[], except?: Except): Promise<number[]> {
    const rows = await db.selectFrom('search_entries').select(['id', 'source', 'key']).where('id', 'in', ids).execute();
    const sourceOf = new Map(rows.flatMap(({ id, source, key }) => (except?.(source, key) ? [] : [[id, source]])));
    const counts = new Map<string, number>();
    const kept = ids.filter((id) => {
      const source = sourceOf.get(id);
      if (source === undefined) return false;
      const count = counts.get(source) ?? 0;
      counts.set(source, count + 1);
      return count < SOURCES.each;
    });
    return kept.slice(0, SOURCES.scored);
  }

  /** Words and meaning each name some candidates, and all of those are then scored by both. */
  async function score(
    query: string,
    waitMs: number | undefined,
    counts: { words: number; meaning: number },
    narrow = async (ids: number[]): Promise<number[]> => ids,
  ) {
    const collection = await rowIn(db);
    if (!collection?.entries) return { hits: [], weights: [] };
    const [vector, { ids, scorer }] = await Promise.all([
      meaning.ofQuery(query, waitMs),
      wordCandidates(db, collection, query, counts.words),
    ]);
    const near = vector ? await vectors.nearest(collection, vector, counts.meaning) : [];
    const rows = await db
      .selectFrom('search_entries')
      .leftJoin('search_vectors', 'entry', 'search_entries.id')
      .select(['source', 'key', 'text', 'terms', 'length', 'vector'])
      .where('search_entries.id', 'in', [...(await narrow(ids)), ...(await narrow(near))])
      .orderBy('search_entries.id', 'desc')
      .execute();
    const hits = rows.map(({ source, key, text, ...row }) => {
      const words = scorer.score(row.terms, row.length);
      return {
        source,
        key,
        text,
        held: words.held,
        ...judge(words, vector, row.vector ? toVector(row.vector) : undefined),
      };
    });
    return { hits: bestFirst(hits), weights: scorer.weights };
  }

  const withoutHeld = ({ held: _, ...hit }: Hit & { held: number[] }): Hit => hit;

  return {
    async add(trx, source, entries) {
      const create = trx
        .insertInto('search_collections')
        .values({ name, bot_id: botId, of_bot: botId ? 1 : 0 })
        .returning('id');
      const collection = ((await rowIn(trx)) ?? (await create.executeTakeFirstOrThrow())).id;
      for (let start = 0; start < entries.length; start += ROWS_A_STATEMENT) {
        const values = entries.slice(start, start + ROWS_A_STATEMENT).map(({ key, text, tags = '' }) => {
          const terms = termsIn(`${text} ${tags}`);
          return { collection, source, key, text, terms: terms.join(' '), length: terms.length };
        });
        const rows = await trx.insertInto('search_entries').values(values).returning('id').execute();
        await backlog.add(
          trx,
          rows.map(({ id }) => id),
        );
      }
    },
    async remove(trx, source) {
      const collection = await rowIn(trx);
      if (!collection) return 0;
      const all = trx.deleteFrom('search_entries').where('collection', '=', collection.id).where('source', '=', source);
      return Number((await all.executeTakeFirst()).numDeletedRows);
    },
    async erase(source, commit, forMs) {
      const collection = await rowIn(db);
      return !collection || erase({ collection: collection.id, source }, commit, forMs);
    },
    async find(query, { limit, waitMs }) {
      const count = limit + SPARE_CANDIDATES;
      const { hits } = await score(query, waitMs, { words: count, meaning: count });
      return hits.slice(0, limit).map(withoutHeld);
    },
    async findSources(query, { limit, waitMs, except }) {
      const counts = { words: SOURCES.listed, meaning: SOURCES.scored / 2 };
      const { hits, weights } = await score(query, waitMs, counts, (ids) => spreadOverSources(ids, except));
      return rankSources(hits, weights).slice(0, limit).map(withoutHeld);
    },
  };
}
