import type { Core } from '../../core.ts';
import { newId } from '../../db/new-id.ts';
import type { Database } from '../../db/schema.ts';
import type { Ledger } from '../runs/ledger.ts';
import { findHead } from '../runs/stored-run.ts';
import { findTrigger, setTrigger } from '../stored-trigger.ts';
import { nextTime } from './next-time.ts';

/** However many times were missed, one run is made; none while the schedule's last run is unfinished. */
export function workOnSchedules({ queue, bus }: Core, ledger: Ledger): void {
  async function fire(trx: Database, id: string): Promise<number | undefined> {
    const trigger = await findTrigger(trx, id);
    if (!trigger?.fields.enabled || !trigger.fields.schedule || trigger.next_run_at === null) return;
    if (trigger.next_run_at > Date.now()) return trigger.next_run_at;
    const { schedule } = trigger.fields;
    const last = trigger.scheduled_run_id ? await findHead(trx, trigger.scheduled_run_id) : undefined;
    const busy = last?.finished_at === null;
    // A single time has no next one to fall back on, so it waits for its turn.
    if (busy && 'at' in schedule) return Date.now() + 10_000;
    const next = nextTime(schedule, Date.now());
    const run = { id: newId('run'), body: null };
    await setTrigger(trx, id, { next_run_at: next ?? null, ...(!busy && { scheduled_run_id: run.id }) });
    if (!busy) await ledger.add(trx, { audience: 'task', trigger }, [run]);
    return next;
  }

  queue.work('schedules', 8, async ({ key, commit }) => {
    const next = await commit((trx) => fire(trx, key));
    bus.publish('triggers', key);
    bus.publish('runs');
    return next;
  });
}
