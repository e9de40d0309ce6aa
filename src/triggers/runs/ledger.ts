import { createHash } from 'node:crypto';
import type { Core } from '../../core.ts';
import type { Stage } from '../../db/migrations/triggers.ts';
import type { Database } from '../../db/schema.ts';
import type { RunStatus } from '../../protocol/runs.ts';
import { dayOf } from '../../settings/local-time.ts';
import type { Outbox } from '../../webhooks/open-outbox.ts';
import { findTrigger, type StoredTrigger, setTrigger } from '../stored-trigger.ts';
import { findHead, firstBytes, HEAD, OPEN_STAGES, type RunHead, type StoredRun, statusOf } from './stored-run.ts';

export type NewRun = Pick<StoredRun, 'id' | 'body'> & { dedupe_key?: string };

/** Where new runs come from: a trigger as read in this transaction, or the owner's message to a bot's builder. */
export type Source =
  { audience: 'task' | 'caller'; trigger: StoredTrigger } | { audience: 'owner'; botId: string; text: string };

export type Ending =
  | { stage: 'done'; answer: string }
  /** With `blameless`, it does not count towards the pause. */
  | { stage: 'failed'; error: string; blameless?: boolean }
  | { stage: 'cancelled'; error?: string };

/**
 * Every change of a run's stage, inside the caller's transaction, and so the one place that decides order, pause
 * and what the counters say. A run that is passed in must have been read in that transaction.
 */
export interface Ledger {
  add(trx: Database, source: Source, runs: NewRun[]): Promise<void>;
  move(trx: Database, run: RunHead, stage: Stage, values?: Partial<StoredRun>): Promise<void>;
  /** Lets others pass a run that waits for the owner. */
  stepAside(trx: Database, run: RunHead): Promise<void>;
  /** Puts a run that waited or had ended back in its place in the queue. */
  resume(trx: Database, run: RunHead, values?: Partial<StoredRun>): Promise<void>;
  end(trx: Database, run: RunHead, ending: Ending): Promise<void>;
  /** Gives a job to as many of a trigger's queued runs as may start now. */
  advance(trx: Database, triggerId: string): Promise<void>;
}

const PARALLEL_RUNS = 16;
const MAX_OPEN_APPROVALS = 20;
const FAILURES_TO_PAUSE = 5;
const START_WITHIN_MS = 60_000;
/** How much one transaction does to a long queue, before a job carries on. */
const SLICE_RUNS = 25;
const SLICE_BYTES = 2 ** 20;

/** Runs that somebody is waiting for have workers of their own, so that no backlog holds them up. */
const QUEUES = { task: 'runs', caller: 'calls', owner: 'builds' };
export const queueOf = ({ audience }: Pick<RunHead, 'audience'>): string => QUEUES[audience];

const runsOf = (trx: Database, triggerId: string) =>
  trx.selectFrom('runs').select(HEAD).where('trigger_id', '=', triggerId);

async function digestOf(trx: Database, { id, digest }: RunHead): Promise<string> {
  if (digest) return digest;
  const { body } = await trx.selectFrom('runs').select('body').where('id', '=', id).executeTakeFirstOrThrow();
  return createHash('sha256')
    .update(body ?? '')
    .digest('base64');
}

async function countQueued(trx: Database, triggerId: string, runs: number, bytes: number): Promise<void> {
  await trx
    .updateTable('triggers')
    .set((row) => ({ queued_runs: row('queued_runs', '+', runs), queued_bytes: row('queued_bytes', '+', bytes) }))
    .where('id', '=', triggerId)
    .execute();
}

export function createLedger(
  { queue, settings, notify }: Pick<Core, 'queue' | 'settings' | 'notify'>,
  outbox: Outbox,
): Ledger {
  const move: Ledger['move'] = async (trx, run, stage, values) => {
    await trx
      .updateTable('runs')
      .set({ ...values, stage })
      .where('id', '=', run.id)
      .execute();
    const change = Number(statusOf(stage) === 'queued') - Number(statusOf(run.stage) === 'queued');
    if (change) await countQueued(trx, run.trigger_id, change, change * run.bytes);
    if (stage === 'ready') await queue.enqueue(trx, queueOf(run), run.id);
  };

  async function countEnded(trx: Database, run: RunHead, status: RunStatus, at: string, count: number): Promise<void> {
    if (run.audience === 'owner') return;
    await trx
      .insertInto('run_counts')
      .values({ bot_id: run.bot_id, day: dayOf(Date.parse(at), settings.get('TIME_ZONE')), status, count })
      .onConflict((conflict) =>
        conflict
          .columns(['bot_id', 'day', 'status'])
          .doUpdateSet((row) => ({ count: row('run_counts.count', '+', count) })),
      )
      .execute();
  }

  async function close(trx: Database, run: RunHead, ending: Ending): Promise<void> {
    const finished_at = new Date().toISOString();
    const outcome = ending.stage === 'done' ? { answer: ending.answer } : { error: ending.error };
    await move(trx, run, ending.stage, { ...outcome, finished_at });
    await countEnded(trx, run, ending.stage, finished_at, 1);
    // Only a run that has waited has a digest, and only such a run has approvals or others behind it.
    if (!run.digest) return;
    await trx.deleteFrom('approvals').where('run_id', '=', run.id).execute();
    const behind = runsOf(trx, run.trigger_id).where('digest', '=', run.digest).where('stage', '=', 'behind');
    const next = await behind.orderBy('seq').limit(1).executeTakeFirst();
    if (next) await move(trx, next, 'queued');
  }

  async function cancelOrphans(trx: Database, triggerId: string): Promise<void> {
    for (const stage of OPEN_STAGES.toReversed()) {
      const runs = await runsOf(trx, triggerId).where('stage', '=', stage).limit(SLICE_RUNS).execute();
      // Its bot has been deleted as well.
      if (runs[0] && !(await findHead(trx, runs[0].id))) return;
      for (const run of firstBytes(runs, SLICE_BYTES)) {
        await close(trx, run, { stage: 'cancelled', error: 'Its trigger was deleted.' });
      }
      if (runs.length) await queue.enqueue(trx, 'triggers', triggerId);
    }
  }

  async function admit(trx: Database, { id, fields }: StoredTrigger): Promise<void> {
    if (!fields.enabled) return;
    const open = await trx
      .selectFrom('runs')
      .select(['stage', 'digest'])
      .where('trigger_id', '=', id)
      .where('stage', 'in', ['ready', 'running', 'waiting'])
      .where('audience', '=', 'task')
      .execute();
    const waiting = open.filter(({ stage }) => stage === 'waiting').map(({ digest }) => digest);
    const width = Math.min(fields.parallel ? PARALLEL_RUNS : 1, MAX_OPEN_APPROVALS - waiting.length);
    let room = width - (open.length - waiting.length);
    if (room <= 0) return;
    const queued = runsOf(trx, id).where('stage', '=', 'queued').orderBy('seq');
    const next = await queued.limit(waiting.length ? SLICE_RUNS : room).execute();
    for (const run of firstBytes(next, SLICE_BYTES)) {
      const digest = waiting.length ? await digestOf(trx, run) : undefined;
      if (digest && waiting.includes(digest)) await move(trx, run, 'behind', { digest });
      else {
        await move(trx, run, 'ready');
        if (run.audience === 'task' && --room === 0) return;
      }
    }
    if (next.length && (await queued.limit(1).executeTakeFirst())) await queue.enqueue(trx, 'triggers', id);
  }

  async function advance(trx: Database, triggerId: string): Promise<void> {
    const trigger = await findTrigger(trx, triggerId);
    await (trigger ? admit(trx, trigger) : cancelOrphans(trx, triggerId));
  }

  async function countFailure(trx: Database, { id, fields, failures }: StoredTrigger, error: string): Promise<void> {
    await setTrigger(trx, id, { failures: failures + 1 });
    if (failures + 1 < FAILURES_TO_PAUSE || !fields.enabled) return;
    const paused_reason = `Five runs in a row failed. The last one: ${error}`;
    await setTrigger(trx, id, { paused_reason, fields: JSON.stringify({ ...fields, enabled: false }) });
    await notify(trx, 'trigger_paused', `"${fields.name}" is paused until you turn it back on. ${paused_reason}`);
  }

  async function report(trx: Database, url: string, { id, bot_id, trigger_id }: RunHead, end: Ending): Promise<void> {
    const outcome = end.stage === 'done' ? { answer: end.answer, error: null } : { answer: null, error: end.error };
    const about = { bot_id, trigger_id, run_id: id, status: end.stage };
    const body = { event: `run_${end.stage}`, ...about, ...outcome, at: Date.now() };
    await outbox.send(trx, { botId: bot_id, url, orderKey: id, body });
  }

  return {
    move,
    advance,
    async add(trx, source, runs) {
      const { audience } = source;
      const [bot_id, trigger_id, task] =
        'trigger' in source
          ? [source.trigger.bot_id, source.trigger.id, source.trigger.fields.task]
          : [source.botId, source.botId, source.text];
      const created_at = new Date().toISOString();
      const stage: Stage = audience === 'task' ? 'queued' : 'ready';
      const start_by = audience === 'task' ? undefined : Date.now() + START_WITHIN_MS;
      const taskBytes = Buffer.byteLength(task);
      const rows = runs.map(({ id, body, dedupe_key }) => {
        const bytes = taskBytes + (body?.length ?? 0);
        return { id, created_at, bot_id, trigger_id, audience, stage, bytes, dedupe_key, start_by, task, body };
      });
      await trx.insertInto('runs').values(rows).execute();
      const total = rows.reduce((sum, { bytes }) => sum + bytes, 0);
      await countQueued(trx, trigger_id, rows.length, total);
      if (source.audience === 'task') return admit(trx, source.trigger);
      for (const { id } of runs) await queue.enqueue(trx, queueOf({ audience }), id);
    },
    async stepAside(trx, run) {
      await move(trx, run, 'waiting', { digest: await digestOf(trx, run) });
      if (run.audience === 'task') await advance(trx, run.trigger_id);
    },
    async resume(trx, run, values) {
      if (run.finished_at) await countEnded(trx, run, statusOf(run.stage), run.finished_at, -1);
      const reopened = { ...values, start_by: null, finished_at: null, error: null };
      await move(trx, run, run.audience === 'task' ? 'queued' : 'ready', reopened);
      if (run.audience === 'task') await advance(trx, run.trigger_id);
    },
    async end(trx, run, ending) {
      await close(trx, run, ending);
      const trigger = await findTrigger(trx, run.trigger_id);
      if (!trigger) return;
      const { result_url } = trigger.fields;
      if (result_url && ending.stage !== 'cancelled') await report(trx, result_url, run, ending);
      if (ending.stage === 'done' && trigger.failures) await setTrigger(trx, trigger.id, { failures: 0 });
      if (ending.stage === 'failed' && !ending.blameless) await countFailure(trx, trigger, ending.error);
      if (run.audience === 'task') await (ending.stage === 'failed' ? advance(trx, trigger.id) : admit(trx, trigger));
    },
  };
}
