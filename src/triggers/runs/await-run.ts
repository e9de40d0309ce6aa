import type { ServerResponse } from 'node:http';
import type { Core } from '../../core.ts';
import { StorageUnavailableError } from '../../db/storage-unavailable.ts';
import type { Ledger } from './ledger.ts';
import { findHead, keptRuns, type StoredRun, statusOf } from './stored-run.ts';
import { NOT_STARTED } from './work-on-runs.ts';

type Outcome = Pick<StoredRun, 'stage' | 'answer' | 'error'>;

/**
 * Resolves when a run has ended or waits for the owner, whichever node runs it. Resolves with nothing if it is gone,
 * if the client hangs up, or if this node can wait no longer.
 */
export type AwaitRun = (id: string, response: ServerResponse) => Promise<Outcome | undefined>;

/** Covers a hint that the bus has missed. */
const POLL_MS = 1000;
/** The run is stored and will go on, so a short loss of the database does not end the wait. */
const MOST_OUTAGE_MS = 60_000;

export function createAwaitRun({ db, commit, bus, drain }: Core, ledger: Ledger): AwaitRun {
  const wakers = new Map<string | undefined, Set<() => void>>();
  bus.subscribe('runs', (id) => {
    for (const wake of wakers.get(id) ?? []) wake();
  });

  drain.over.addEventListener('abort', () => {
    for (const group of wakers.values()) for (const wake of group) wake();
  });

  async function giveUp(id: string): Promise<void> {
    await commit(async (trx) => {
      const run = await findHead(trx, id);
      if (run?.stage === 'ready') await ledger.end(trx, run, { stage: 'failed', error: NOT_STARTED, blameless: true });
    });
    bus.publish('runs', id);
  }

  async function look(id: string): Promise<Outcome | 'open' | undefined> {
    const read = keptRuns(db).select(['stage', 'answer', 'error', 'start_by']).where('id', '=', id);
    const run = await read.executeTakeFirst();
    if (!run || !['queued', 'running'].includes(statusOf(run.stage))) return run;
    if (run.stage === 'ready' && run.start_by !== null && run.start_by < Date.now()) await giveUp(id);
    return 'open';
  }

  return async (id, response) => {
    drain.hold(response);
    let lookedAt = performance.now();
    let hint = Promise.withResolvers<void>();
    const wake = (): void => hint.resolve();
    const group = wakers.get(id) ?? new Set();
    wakers.set(id, group.add(wake));
    const timer = setInterval(wake, POLL_MS).unref();
    try {
      while (!response.destroyed) {
        hint = Promise.withResolvers();
        try {
          const outcome = await look(id);
          if (outcome !== 'open') return outcome;
          lookedAt = performance.now();
        } catch (error) {
          if (!(error instanceof StorageUnavailableError)) throw error;
        }
        if (drain.over.aborted || performance.now() - lookedAt > MOST_OUTAGE_MS) return;
        await hint.promise;
      }
    } finally {
      clearInterval(timer);
      group.delete(wake);
      if (!group.size) wakers.delete(id);
    }
  };
}
