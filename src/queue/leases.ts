import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Claimed, JobStore, SharedLeases } from './job-store.ts';

export interface Lease {
  job: Claimed;
  /** Is aborted when the lease is lost. */
  controller: AbortController;
  commit: Commit;
  forget(): void;
}

/** The leases that this node holds. */
export interface Leases {
  /** `askedAt` is when the claim was asked for. */
  hold(job: Claimed, askedAt: number): Lease;
  /** Until `signal` aborts, renews them and frees those that other nodes have let lapse. */
  keep(signal: AbortSignal, onFreed: () => void): Promise<void>;
}

class LeaseLostError extends Error {
  constructor() {
    super('The lease on this job has been lost.');
  }
}

interface Held extends Pick<Lease, 'job' | 'controller'> {
  /** By the wall clock, which also counts the time that a machine was asleep. */
  confirmedAt: number;
}

const BEATS_A_LEASE = 4;

export function createLeases(parts: { db: Database; commit: Commit; store: JobStore; log: Logger }): Leases {
  const { db, commit, store, log } = parts;
  const { shared } = store;
  const all = new Set<Held>();

  async function renew({ renew }: SharedLeases, some: Held[]): Promise<void> {
    const askedAt = Date.now();
    const jobs = some.map(({ job }) => job);
    const kept = new Set(await commit((trx) => renew(trx, jobs)));
    for (const held of some) {
      if (kept.has(held.job.lease)) held.confirmedAt = askedAt;
      else lose(held);
    }
  }

  function lose(held: Held): LeaseLostError {
    const error = new LeaseLostError();
    all.delete(held);
    held.controller.abort(error);
    return error;
  }

  async function commitUnder<Result>(held: Held, work: (trx: Database) => Promise<Result>): Promise<Result> {
    // A loss is not thrown inside the transaction, which would have all its neighbours run again.
    const done = await commit(async (trx) => (await store.holds(trx, held.job)) && { result: await work(trx) });
    // A node that stalled after the commit must not act on it, since another may have taken over meanwhile.
    while (shared && all.has(held) && Date.now() - held.confirmedAt > shared.leaseMs / 2) await renew(shared, [held]);
    if (!done || !all.has(held)) throw lose(held);
    return done.result;
  }

  return {
    hold(job, askedAt) {
      const held = { job, controller: new AbortController(), confirmedAt: askedAt };
      all.add(held);
      return { ...held, commit: (work) => commitUnder(held, work), forget: () => void all.delete(held) };
    },
    async keep(signal, onFreed) {
      if (!shared) return;
      const beatMs = shared.leaseMs / BEATS_A_LEASE;
      // After trouble with the database every lease looks lapsed, so the others first get a beat to renew theirs.
      let calm = true;
      while (!signal.aborted) {
        const began = performance.now();
        try {
          if (all.size) await renew(shared, [...all]);
          const timely = (): boolean => performance.now() - began < beatMs;
          while ((await shared.hasStrays(db)) && calm && timely()) {
            await commit(shared.gatherStrays);
            onFreed();
          }
          calm = timely();
        } catch (error) {
          calm = false;
          log.debug({ err: error }, 'Leases could not be renewed.');
        }
        await sleep(beatMs, undefined, { signal, ref: false }).catch(() => {});
      }
    },
  };
}
