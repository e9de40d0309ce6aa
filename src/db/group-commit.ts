import { setImmediate } from 'node:timers/promises';
import type { Database } from './schema.ts';
import { StorageUnavailableError } from './storage-unavailable.ts';

/**
 * Runs `work` in a transaction, and resolves once that is on disk. No other write, on any node, runs at the same time.
 * Work that arrives together shares one transaction, and so one fsync. It may be run again after a neighbour's failure,
 * so it must only query `trx`.
 */
export type Commit = <Result>(work: (trx: Database) => Promise<Result>) => Promise<Result>;

interface Waiting extends PromiseWithResolvers<unknown> {
  work(trx: Database): Promise<unknown>;
  since: number;
}

/** Bounds how long one node keeps the others from writing. */
const MOST_IN_A_GROUP = 256;
/** While the database hangs, work that has waited this long fails with the group before it, so that none piles up. */
const PATIENCE_MS = 5000;

const followUps = new WeakMap<Database, (() => void)[]>();

/** Calls `followUp` once the `commit` that gave `trx` is stored, and never if it is undone. Outside one, calls it now. */
export function afterCommit(trx: Database, followUp: () => void): void {
  const waiting = followUps.get(trx);
  if (waiting) waiting.push(followUp);
  else followUp();
}

export function createGroupCommit(db: Database): Commit {
  const waiting: Waiting[] = [];
  let flushing = false;

  async function commit(group: Waiting[]): Promise<void> {
    const after: (() => void)[] = [];
    try {
      const results = await db.transaction().execute(async (trx) => {
        followUps.set(trx, after);
        const done = [];
        for (const { work } of group) done.push(await work(trx));
        return done;
      });
      for (const followUp of after) queueMicrotask(followUp);
      for (const [index, { resolve }] of group.entries()) resolve(results[index]);
    } catch (error) {
      // Nobody in the group is to blame for this one, and the group may have been stored.
      if (error instanceof StorageUnavailableError) {
        const overdue = waiting.findLastIndex(({ since }) => performance.now() - since > PATIENCE_MS) + 1;
        for (const { reject } of [...group, ...waiting.splice(0, overdue)]) reject(error);
        return;
      }
      if (group.length === 1) return group[0]?.reject(error);
      const half = Math.ceil(group.length / 2);
      await commit(group.slice(0, half));
      await commit(group.slice(half));
    }
  }

  async function flush(): Promise<void> {
    flushing = true;
    while (waiting.length) {
      await setImmediate();
      await commit(waiting.splice(0, MOST_IN_A_GROUP));
    }
    flushing = false;
  }

  return <Result>(work: (trx: Database) => Promise<Result>): Promise<Result> => {
    const entry = { work, since: performance.now(), ...Promise.withResolvers<unknown>() };
    waiting.push(entry);
    if (!flushing) void flush();
    return entry.promise as Promise<Result>;
  };
}
