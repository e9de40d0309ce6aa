import type { Core } from '../../core.ts';
import { eraseDeleted } from '../../db/erase-deleted.ts';
import type { Database } from '../../db/schema.ts';
import { daysAgo, keepPruned } from '../../queue/keep-pruned.ts';
import { firstBytes } from './stored-run.ts';

const SLICE_RUNS = 100;
const SLICE_BYTES = 2 ** 20;

/** Hops through the index from one bot to the next, so that the length of the log does not count. */
async function deletedBotWithRuns(db: Database, after = ''): Promise<string | undefined> {
  const next = db.selectFrom('runs').select('bot_id').where('bot_id', '>', after).orderBy('bot_id').limit(1);
  const id = (await next.executeTakeFirst())?.bot_id;
  const bot = id && (await db.selectFrom('bots').select('id').where('id', '=', id).executeTakeFirst());
  return bot ? deletedBotWithRuns(db, id) : id;
}

async function deleteSlice(
  trx: Database,
  ...[column, is, value]: ['finished_at', '<', string] | ['bot_id', '=', string]
): Promise<number> {
  const found = await trx
    .selectFrom('runs')
    .select(['id', 'bytes'])
    .where(column, is, value)
    .limit(SLICE_RUNS)
    .execute();
  const ids = firstBytes(found, SLICE_BYTES).map(({ id }) => id);
  if (ids.length) await trx.deleteFrom('runs').where('id', 'in', ids).execute();
  return ids.length;
}

/** Deletes runs `RUN_RETENTION_DAYS` after they ended, and a deleted bot's at once, a slice at a time. */
export function pruneRuns(core: Core): void {
  const { db, queue, commit, settings, bus, log } = core;
  keepPruned(core, 'runs', (trx) => deleteSlice(trx, 'finished_at', '<', daysAgo(settings.get('RUN_RETENTION_DAYS'))));

  queue.work('orphaned-runs', 1, async (job) => {
    const botId = await deletedBotWithRuns(db);
    if (!botId) return;
    while (await job.commit((trx) => deleteSlice(trx, 'bot_id', '=', botId))) job.signal.throwIfAborted();
    await eraseDeleted(db);
    return Date.now();
  });

  function request(): void {
    commit((trx) => queue.enqueue(trx, 'orphaned-runs', 'all')).catch((error: Error) =>
      log.debug({ err: error }, "A deleted bot's runs will be erased later."),
    );
  }
  request();
  core.onStop(bus.subscribe('bots', request));
}
