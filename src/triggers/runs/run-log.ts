import type { Core } from '../../core.ts';
import type { Database } from '../../db/schema.ts';
import type { Page } from '../../protocol/page.ts';
import type { Run, RunCounts, RunQuery, Step } from '../../protocol/runs.ts';
import { HttpError } from '../../server/http-error.ts';
import { findTrigger } from '../stored-trigger.ts';
import type { Ledger } from './ledger.ts';
import { stepsOf } from './steps.ts';
import {
  findHead,
  firstBytes,
  inputOf,
  keptRuns,
  type RunHead,
  STAGES,
  type StoredRun,
  statusOf,
} from './stored-run.ts';

/** Changes are published on the `runs` topic. Another bot's run is a 404. */
export interface RunLog {
  /** Of one bot or of all, without the messages to the builder. A page of large inputs is shorter than its limit. */
  list(botId: string | undefined, query: RunQuery): Promise<Page<Run>>;
  get(botId: string, id: string): Promise<Run>;
  retry(botId: string, id: string): Promise<Run>;
  cancel(botId: string, id: string): Promise<Run>;
  counts(botId: string): Promise<RunCounts>;
}

const PAGE_BYTES = 4 * 2 ** 20;
const DAYS_SHOWN = 90;

const missing = (): HttpError => new HttpError(404, 'This bot has no run with this id. Old runs are pruned.');

function toRun(run: StoredRun, steps: Step[] = []): Run {
  const { id, bot_id, answer, error, created_at, finished_at } = run;
  const sum = (field: keyof Run['usage']): number =>
    steps.reduce((total, step) => total + (step.type === 'model' ? step.usage[field] : 0), 0);
  return {
    id,
    bot_id,
    trigger_id: run.audience === 'owner' ? null : run.trigger_id,
    status: statusOf(run.stage),
    input: inputOf(run),
    answer,
    error,
    steps,
    usage: {
      input_tokens: sum('input_tokens'),
      output_tokens: sum('output_tokens'),
      total_tokens: sum('total_tokens'),
    },
    created_at,
    finished_at,
  };
}

export function createRunLog({ db, commit, bus, bots }: Core, ledger: Ledger): RunLog {
  async function read(botId: string | undefined, ids: string[]): Promise<Run[]> {
    if (!ids.length) return [];
    const rows = await keptRuns(db).selectAll().where('id', 'in', ids).execute();
    const steps = await stepsOf(db, ids);
    const own = rows.filter(({ bot_id }) => bot_id === (botId ?? bot_id)).sort((a, b) => b.seq - a.seq);
    return own.map((run) => toRun(run, steps.get(run.id)));
  }

  const get = async (botId: string, id: string): Promise<Run> =>
    (await read(botId, [id]))[0] ?? Promise.reject(missing());

  async function change(botId: string, id: string, work: (trx: Database, run: RunHead) => Promise<void>): Promise<Run> {
    await commit(async (trx) => {
      const run = await findHead(trx, id);
      if (run?.bot_id !== botId) throw missing();
      await work(trx, run);
    });
    bus.publish('runs', id);
    return get(botId, id);
  }

  return {
    get,
    async list(botId, { limit, cursor, status, trigger_id }) {
      if (botId !== undefined) await bots.get(botId);
      const newest = keptRuns(db)
        .select(['seq', 'id', 'bytes'])
        .where('audience', '!=', 'owner')
        .where('seq', '<', cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER)
        .orderBy('seq', 'desc')
        .limit(limit + 1);
      // One short walk of an index for each owner and stage, however long the log is.
      const stages = STAGES.filter((stage) => !status || statusOf(stage) === status);
      const owner = trigger_id || botId;
      const owners = owner ? [{ id: owner }] : status ? await db.selectFrom('bots').select('id').execute() : undefined;
      const walks = owners?.flatMap(({ id }) =>
        stages.map((stage) => newest.where(trigger_id ? 'trigger_id' : 'bot_id', '=', id).where('stage', '=', stage)),
      );
      const found = await Promise.all((walks ?? [newest]).map((walk) => walk.execute()));
      const merged = found.flat().sort((a, b) => b.seq - a.seq);
      const shown = firstBytes(merged.slice(0, limit), PAGE_BYTES);
      const items = await read(
        botId,
        shown.map(({ id }) => id),
      );
      return { items, next_cursor: items.length && merged.length > shown.length ? String(shown.at(-1)?.seq) : null };
    },
    retry: (botId, id) =>
      change(botId, id, async (trx, run) => {
        if (run.stage !== 'failed' && run.stage !== 'cancelled') {
          throw new HttpError(
            409,
            `Only a failed or cancelled run can be retried. This one is ${statusOf(run.stage)}.`,
          );
        }
        if (run.audience !== 'owner' && !(await findTrigger(trx, run.trigger_id))) {
          throw new HttpError(409, 'This run cannot be retried, since its trigger has been deleted.');
        }
        const retried_at_step = (await stepsOf(trx, [id])).get(id)?.length ?? 0;
        await ledger.resume(trx, run, { worked_ms: 0, retried_at_step });
      }),
    async cancel(botId, id) {
      const cancelled = await change(botId, id, async (trx, run) => {
        if (run.stage === 'cancelled') return;
        if (run.finished_at) throw new HttpError(409, `This run has ended already: it is ${run.stage}.`);
        await ledger.end(trx, run, { stage: 'cancelled' });
      });
      bus.publish('cancelled', id);
      bus.publish('approvals');
      return cancelled;
    },
    async counts(botId) {
      await bots.get(botId);
      const days = await db
        .selectFrom('run_counts')
        .select(['day', 'status', 'count'])
        .where('bot_id', '=', botId)
        .where('count', '>', 0)
        .where('day', '>=', new Date(Date.now() - DAYS_SHOWN * 86_400_000).toISOString().slice(0, 10))
        .orderBy('day', 'desc')
        .orderBy('status')
        .execute();
      const triggers = await db.selectFrom('triggers').select('queued_runs').where('bot_id', '=', botId).execute();
      const busy = await db
        .selectFrom('runs')
        .select('stage')
        .where('bot_id', '=', botId)
        .where('stage', 'in', ['running', 'waiting'])
        .where('audience', '!=', 'owner')
        .execute();
      const running = busy.filter(({ stage }) => stage === 'running').length;
      const queued = triggers.reduce((sum, { queued_runs }) => sum + queued_runs, 0);
      return { days, open: { queued, running, waiting: busy.length - running } };
    },
  };
}
