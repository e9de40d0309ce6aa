import type { Core } from '../../core.ts';
import { firstBytes } from './stored-run.ts';

const EVERY_MS = 3_600_000;
const SLICE_RUNS = 100;
const SLICE_BYTES = 2 ** 20;

/** Deletes runs `RUN_RETENTION_DAYS` after they ended, a slice at a time. */
export function pruneRuns({ queue, commit, settings, bus, log }: Core): void {
  queue.work('prune', 1, async (job) => {
    const before = new Date(Date.now() - Number(settings.get('RUN_RETENTION_DAYS')) * 86_400_000).toISOString();
    const pruned = await job.commit(async (trx) => {
      const old = trx.selectFrom('runs').select(['id', 'bytes']).where('finished_at', '<', before);
      const ids = firstBytes(await old.limit(SLICE_RUNS).execute(), SLICE_BYTES).map(({ id }) => id);
      if (ids.length) await trx.deleteFrom('runs').where('id', 'in', ids).execute();
      return ids.length;
    });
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
}
