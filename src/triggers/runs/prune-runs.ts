import type { Core } from '../../core.ts';
import { eraseDeleted } from '../../db/erase-deleted.ts';
import type { Database } from '../../db/schema.ts';
import { firstBytes } from './stored-run.ts';

const EVERY_MS = 3_600_000;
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
export function pruneRuns({ db, queue, commit, settings, bus, log, onStop }: Core): void {
  queue.work('prune', 1, async (job) => {
    const botId = await deletedBotWithRuns(db);
    if (botId) {
      while (await job.commit((trx) => deleteSlice(trx, 'bot_id', '=', botId))) job.signal.throwIfAborted();
      await eraseDeleted(db);
      return Date.now();
    }
    const before = new Date(Date.now() - Number(settings.get('RUN_RETENTION_DAYS')) * 86_400_000).toISOString();
    const pruned = await job.commit((trx) => deleteSlice(trx, 'finished_at', '<', before));
    if (pruned) bus.publish('runs');
    return Date.now() + (pruned ? 0 : EVERY_MS);
  });

  function request(): void {
    commit((trx) => queue.enqueue(trx, 'prune', 'runs')).catch((error: Error) =>
      log.warn({ err: error }, `Old runs could not be pruned: ${error.message}`),
    );
  }
  request();
  settings.onChange(request);
  onStop(bus.subscribe('bots', request));
}
