import type { Database } from '../db/schema.ts';
import type { Bus } from '../queue/bus.ts';
import type { Job, Queue } from '../queue/queue.ts';
import { type Meaning, RETRY_MS } from './meaning.ts';

export interface Backlog {
  /** Has these entries embedded, once the caller's transaction has committed. */
  add(trx: Database, ids: number[]): Promise<void>;
  /** After a start: loads the model if there are vectors to search, and otherwise tries a failed download again. */
  resume(): Promise<void>;
  size(): Promise<number>;
}

const QUEUE = 'embeddings';
const TOPIC = 'search_vectors';
const BATCH = 32;
/** From this many on, the work is worth a process of its own. */
const BULK = 64;
const SOON_MS = 1000;
/** A few short texts are found well by their words, so they do not hurry the model's loading. */
export const UNHURRIED_MS = 30_000;

/** Gives each stored entry its vector, newest first, so that today's words never wait behind an import. */
export function embedBacklog({ db, queue, bus }: { db: Database; queue: Queue; bus: Bus }, meaning: Meaning): Backlog {
  const isLong = async (from: Database): Promise<boolean> =>
    (await from.selectFrom('search_backlog').select('entry').limit(1).offset(BULK).executeTakeFirst()) !== undefined;

  const has = (table: 'search_vectors' | 'search_backlog') =>
    db.selectFrom(table).select('entry').limit(1).executeTakeFirst();

  /** A node's queries need the model, whichever node has made the vectors. */
  async function loadForQueries(): Promise<void> {
    if (!meaning.isLoaded() && (await has('search_vectors'))) await meaning.embed([]);
  }
  bus.subscribe(TOPIC, () => void loadForQueries().catch(() => {}));

  async function embedBatch(
    { signal, commit }: Job,
    embed: Meaning['embedInBulk'],
  ): Promise<'more' | 'done' | 'failed'> {
    const newest = db.selectFrom('search_backlog').select('entry').orderBy('entry', 'desc').limit(BATCH);
    const rows = await db
      .selectFrom('search_entries')
      .select(['id', 'collection', 'text'])
      .where('id', 'in', newest)
      .execute();
    if (rows.length === 0) return 'done';
    const vectors = await embed(
      rows.map(({ text }) => text),
      signal,
    ).catch(() => undefined);
    signal.throwIfAborted();
    if (!vectors) return 'failed';
    await commit(async (trx) => {
      const ids = rows.map(({ id }) => id);
      const waiting = await trx.deleteFrom('search_backlog').where('entry', 'in', ids).returning('entry').execute();
      const values = rows
        .map(({ id, collection }, at) => ({ entry: id, collection, vector: Buffer.from(vectors[at] as Int8Array) }))
        .filter((value) => waiting.some(({ entry }) => entry === value.entry));
      if (values.length) await trx.insertInto('search_vectors').values(values).execute();
    });
    bus.publish(TOPIC);
    return 'more';
  }

  queue.work(QUEUE, 1, async (job) => {
    try {
      // Queries need the model too, whichever process does this work.
      meaning.embed([]).catch(() => {});
      let bulk = false;
      for (;;) {
        bulk ||= await isLong(db);
        const state = await embedBatch(job, bulk ? meaning.embedInBulk : meaning.embed);
        if (state !== 'more') return state === 'failed' ? Date.now() + RETRY_MS : undefined;
      }
    } finally {
      await meaning.endBulk();
    }
  });

  return {
    async add(trx, ids) {
      await trx
        .insertInto('search_backlog')
        .values(ids.map((entry) => ({ entry })))
        .execute();
      const waitMs = meaning.isLoaded() || (await isLong(trx)) ? SOON_MS : UNHURRIED_MS;
      await queue.enqueue(trx, QUEUE, 'all', Date.now() + waitMs);
    },
    async resume() {
      loadForQueries().catch(() => {});
      if (!(await has('search_backlog'))) return;
      await queue.enqueue(db, QUEUE, 'all', Date.now() + ((await has('search_vectors')) ? 0 : UNHURRIED_MS));
    },
    size: async () =>
      (await db.selectFrom('search_backlog').select(db.fn.countAll<number>().as('count')).executeTakeFirstOrThrow())
        .count,
  };
}
