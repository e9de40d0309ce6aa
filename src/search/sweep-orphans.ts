import { eraseDeleted } from '../db/erase-deleted.ts';
import type { Database } from '../db/schema.ts';
import type { Queue } from '../queue/queue.ts';
import type { EraseEntries } from './erase-entries.ts';

const QUEUE = 'search_orphans';
const STEP_MS = 1000;

/**
 * Erasing an entry's terms takes about a millisecond, so a large collection outlives its bot, out of any query's reach,
 * and is erased here in steps. Returns a function that starts this if there is such a collection.
 */
export function sweepOrphans(db: Database, queue: Queue, erase: EraseEntries): () => Promise<void> {
  const findOrphan = (): Promise<{ id: number } | undefined> =>
    db
      .selectFrom('search_collections')
      .select('id')
      .where('of_bot', '=', 1)
      .where('bot_id', 'is', null)
      .executeTakeFirst();

  queue.work(QUEUE, 1, async ({ signal, commit }) => {
    for (let orphan = await findOrphan(); orphan; orphan = await findOrphan()) {
      signal.throwIfAborted();
      const { id } = orphan;
      if (!(await erase({ collection: id }, commit, STEP_MS))) continue;
      await commit((trx) => trx.deleteFrom('search_collections').where('id', '=', id).execute());
    }
    await eraseDeleted(db);
    return undefined;
  });

  return async () => {
    if (await findOrphan()) await queue.enqueue(db, QUEUE, 'all');
  };
}
