import { eraseDeleted } from '../db/erase-deleted.ts';
import type { Commit } from '../db/group-commit.ts';
import { isPostgres } from '../db/is-postgres.ts';
import type { Database } from '../db/schema.ts';
import type { Queue } from '../queue/queue.ts';
import { leavingTerms, rewriteIndex } from './rewrite-index.ts';

/** Erases a collection's entries, or one source's, in steps. Resolves to false if `forMs` was not enough. */
export type EraseEntries = (
  which: { collection: number; source?: string },
  commit: Commit,
  forMs: number,
) => Promise<boolean>;

const QUEUE = 'search_rewrite';
/** Erasing an entry's terms in place takes about a millisecond. Past this many, rewriting SQLite's index is cheaper. */
const FEW = 100;
const STEP = { few: 4, many: 40 };
const REWRITE_WITHIN_MS = 30_000;

export function eraseEntries(db: Database, queue: Queue): EraseEntries {
  // For an erasure that was cut short.
  queue.work(QUEUE, 1, async ({ commit }) => {
    if (!isPostgres(db)) await rewriteIndex(commit);
    await eraseDeleted(db);
    return undefined;
  });

  return async ({ collection, source }, commit, forMs) => {
    const all = db.selectFrom('search_entries').select('id').where('collection', '=', collection);
    const ids = source === undefined ? all : all.where('source', '=', source);
    const remove = async (trx: Database, most: number): Promise<bigint> =>
      (await trx.deleteFrom('search_entries').where('id', 'in', ids.limit(most)).executeTakeFirst()).numDeletedRows;

    const many = !isPostgres(db) && (await ids.limit(1).offset(FEW).executeTakeFirst());
    async function step(trx: Database): Promise<bigint> {
      if (!many) return remove(trx, isPostgres(db) ? STEP.many : STEP.few);
      await queue.enqueue(trx, QUEUE, 'all', Date.now() + REWRITE_WITHIN_MS);
      return leavingTerms(trx, () => remove(trx, STEP.many));
    }

    const end = Date.now() + forMs;
    while (await commit(step)) if (Date.now() > end) return false;
    if (many) await rewriteIndex(commit);
    return true;
  };
}
