import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';

const EVERY_MS = 3_600_000;
const DAY_MS = 24 * EVERY_MS;

/** Where a retention of so many days begins. */
export const daysAgo = (days: string | number): string => new Date(Date.now() - Number(days) * DAY_MS).toISOString();

/**
 * Runs `slice` at start, every hour and when a setting changes, and again for as long as it resolves to more than 0.
 * It must delete only a little, since other writes wait for it. `topic` is published after it has.
 */
export function keepPruned(
  { queue, commit, bus, settings, log }: Pick<Core, 'queue' | 'commit' | 'bus' | 'settings' | 'log'>,
  topic: string,
  slice: (trx: Database) => Promise<number>,
): void {
  const name = `old-${topic}`;
  queue.work(name, 1, async (job) => {
    let deleted = false;
    for (; await job.commit(slice); deleted = true) job.signal.throwIfAborted();
    if (deleted) bus.publish(topic);
    return Date.now() + EVERY_MS;
  });

  function request(): void {
    commit((trx) => queue.enqueue(trx, name, 'all')).catch((error: Error) =>
      log.debug({ err: error }, `The ${name} job could not be requested.`),
    );
  }
  request();
  settings.onChange(request);
}
