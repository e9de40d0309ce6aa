import type { Database } from '../../db/schema.ts';
import type { Job } from '../../queue/queue.ts';
import { dayOf } from '../../settings/local-time.ts';
import { wholeNumber } from '../../settings/whole-number.ts';
import { findTrigger, setTrigger } from '../stored-trigger.ts';
import { briefOf } from './brief-of.ts';
import { queueOf } from './ledger.ts';
import type { Pace } from './pace.ts';
import { performRun, type RunParts } from './perform-run.ts';
import { findHead, findRun } from './stored-run.ts';

/** How soon a run that waits for the budget notices midnight. */
const HELD_MS = 60_000;

export const NOT_STARTED = 'The run could not start within 60 seconds.';
const BUDGET_SPENT = "The bot's daily token budget is spent.";

/** Starts, resumes and holds the runs that have a job. */
export function workOnRuns(parts: RunParts, pace: Pace): void {
  const { core, ledger, approvals } = parts;
  const { db, queue, bus } = core;

  /** Resolves to `held` when the run has to wait for the budget. */
  async function start(trx: Database, id: string, spent: boolean): Promise<'started' | 'held' | undefined> {
    const run = await findHead(trx, id);
    if (run?.stage !== 'ready') return;
    const trigger = await findTrigger(trx, run.trigger_id);
    const off = run.audience !== 'owner' && !trigger?.fields.enabled;
    const today = spent && dayOf(Date.now(), core.settings.get('TIME_ZONE'));
    if (trigger && today && trigger.held_on !== today) {
      await setTrigger(trx, trigger.id, { held_on: today });
      const text = `"${trigger.fields.name}" cannot run until midnight, or until you raise the budget. ${BUDGET_SPENT}`;
      await core.notify(trx, 'budget_spent', text);
    }
    if (run.start_by !== null && (off || spent || run.start_by < Date.now())) {
      const error = off ? 'Its trigger was turned off.' : spent ? BUDGET_SPENT : NOT_STARTED;
      return void (await ledger.end(trx, run, { stage: 'failed', error, blameless: true }));
    }
    if (off) return void (await ledger.move(trx, run, 'queued'));
    if (spent) return 'held';
    await ledger.move(trx, run, 'running');
    return 'started';
  }

  async function work(job: Job): Promise<number | undefined> {
    const run = await findRun(db, job.key);
    if (run?.stage === 'waiting') return approvals.expire(job.commit, run.id);
    if (run?.stage !== 'ready' && run?.stage !== 'running') return;
    const bot = await core.bots.get(run.bot_id);
    if (run.stage === 'ready') {
      if (run.audience === 'task') await pace.turn(job.signal);
      const spent = run.audience !== 'owner' && (await core.budgets.isSpent(bot, 'triggers'));
      const outcome = await job.commit((trx) => start(trx, run.id, spent));
      bus.publish('runs', run.id);
      if (outcome !== 'started') return outcome ? Date.now() + HELD_MS : afterwards(job);
    }
    const trigger = await findTrigger(db, run.trigger_id);
    const asker = trigger ? `"${trigger.fields.name}"` : 'The builder';
    await performRun(parts, job, { run, asker, brief: await briefOf(core, run, bot, trigger) });
    return afterwards(job);
  }

  async function afterwards({ key: run_id, commit }: Job): Promise<number | undefined> {
    const run = await findHead(db, run_id);
    if (run?.finished_at) core.log.info({ run_id, trigger_id: run.trigger_id, status: run.stage }, 'A run has ended.');
    if (run?.stage === 'waiting') return approvals.expire(commit, run_id);
  }

  /** A larger budget, or the embedded model, lets held runs go. */
  function lookAgain(): void {
    core
      .commit(async (trx) => {
        const ready = await trx
          .selectFrom('runs')
          .select(['id', 'audience'])
          .where('bot_id', 'in', trx.selectFrom('bots').select('id'))
          .where('stage', '=', 'ready')
          .execute();
        for (const run of ready) await queue.enqueue(trx, queueOf(run), run.id);
      })
      .catch((error: Error) => core.log.debug({ err: error }, 'Held runs will be looked at later.'));
  }

  const atOnce = wholeNumber(core.env, 'BECKON_RUNS_AT_ONCE', core.postgres ? 32 : 64, [1, 1024]);
  for (const audience of ['task', 'caller', 'owner'] as const) {
    queue.work(queueOf({ audience }), atOnce, work, { only: () => core.nodes.canServe(audience), drains: true });
  }
  queue.work('triggers', 1, async ({ key, commit }) => {
    await commit((trx) => ledger.advance(trx, key));
    bus.publish('runs');
    return undefined;
  });
  core.onStop(bus.subscribe('bots', lookAgain));
  core.settings.onChange(lookAgain);
}
