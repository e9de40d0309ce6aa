import type { ServerResponse } from 'node:http';
import type { Core } from '../../core.ts';
import type { Ledger } from './ledger.ts';
import { findHead, keptRuns, type StoredRun, statusOf } from './stored-run.ts';
import { NOT_STARTED } from './work-on-runs.ts';

/** Resolves when a run has ended or waits for the owner; with nothing if it is gone, or if the client hangs up. */
export type AwaitRun = (
  id: string,
  response: ServerResponse,
) => Promise<Pick<StoredRun, 'stage' | 'answer' | 'error'> | undefined>;

/** Covers a hint that the bus has missed. */
const POLL_MS = 1000;

export function createAwaitRun({ db, commit, bus }: Core, ledger: Ledger): AwaitRun {
  const wakers = new Map<string | undefined, Set<() => void>>();
  bus.subscribe('runs', (id) => {
    for (const wake of wakers.get(id) ?? []) wake();
  });

  async function giveUp(id: string): Promise<void> {
    await commit(async (trx) => {
      const run = await findHead(trx, id);
      if (run?.stage === 'ready') await ledger.end(trx, run, { stage: 'failed', error: NOT_STARTED, blameless: true });
    });
    bus.publish('runs', id);
  }

  return async (id, response) => {
    const read = keptRuns(db).select(['stage', 'answer', 'error', 'start_by']).where('id', '=', id);
    let hint = Promise.withResolvers<void>();
    const wake = (): void => hint.resolve();
    const group = wakers.get(id) ?? new Set();
    wakers.set(id, group.add(wake));
    const timer = setInterval(wake, POLL_MS).unref();
    try {
      while (!response.destroyed) {
        hint = Promise.withResolvers();
        const run = await read.executeTakeFirst();
        if (!run || !['queued', 'running'].includes(statusOf(run.stage))) return run;
        if (run.stage === 'ready' && run.start_by !== null && run.start_by < Date.now()) await giveUp(id);
        await hint.promise;
      }
    } finally {
      clearInterval(timer);
      group.delete(wake);
      if (!group.size) wakers.delete(id);
    }
  };
}
