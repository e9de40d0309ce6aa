import type { Database } from './schema.ts';

/**
 * Runs `work` in a transaction, and resolves once that is on disk. Work that arrives together shares one transaction,
 * and so one fsync. It may be run again after a neighbour's failure, so it must only query `trx`.
 */
export type Commit = <Result>(work: (trx: Database) => Promise<Result>) => Promise<Result>;

interface Waiting extends PromiseWithResolvers<unknown> {
  work(trx: Database): Promise<unknown>;
}

export function createGroupCommit(db: Database): Commit {
  let waiting: Waiting[] = [];

  async function commit(group: Waiting[]): Promise<void> {
    try {
      const results = await db.transaction().execute(async (trx) => {
        const done = [];
        for (const { work } of group) done.push(await work(trx));
        return done;
      });
      for (const [index, { resolve }] of group.entries()) resolve(results[index]);
    } catch (error) {
      if (group.length === 1) return group[0]?.reject(error);
      const half = Math.ceil(group.length / 2);
      await commit(group.slice(0, half));
      await commit(group.slice(half));
    }
  }

  function flush(): void {
    const group = waiting;
    waiting = [];
    void commit(group);
  }

  return <Result>(work: (trx: Database) => Promise<Result>): Promise<Result> => {
    const entry = { work, ...Promise.withResolvers<unknown>() };
    if (waiting.push(entry) === 1) setImmediate(flush);
    return entry.promise as Promise<Result>;
  };
}
