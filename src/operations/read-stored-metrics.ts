import type { Stage } from '../db/migrations/triggers.ts';
import type { Database } from '../db/schema.ts';
import type { Queue } from '../queue/queue.ts';
import { by, gauge, type Metric } from './format-metrics.ts';

const ageOf = (row: { created_at: string } | undefined): number =>
  row ? Math.max(0, Date.now() - Date.parse(row.created_at)) / 1000 : 0;

async function totalOf(query: { executeTakeFirst(): Promise<{ total: unknown } | undefined> }): Promise<number> {
  return Number((await query.executeTakeFirst())?.total ?? 0);
}

/** The long stages come from running totals, and the short ones from an index, so the run log's length does not count. */
async function countRuns(db: Database): Promise<Record<string, number>> {
  const at = (stage: Stage): Promise<number> =>
    totalOf(
      db
        .selectFrom('runs')
        .select(db.fn.countAll().as('total'))
        .where('bot_id', 'in', db.selectFrom('bots').select('id'))
        .where('stage', '=', stage),
    );
  const ended = await db
    .selectFrom('run_counts')
    .select(({ fn }) => ['status', fn.sum('count').as('total')])
    .groupBy('status')
    .execute();
  return {
    queued: await totalOf(db.selectFrom('triggers').select(({ fn }) => fn.sum('queued_runs').as('total'))),
    running: await at('running'),
    waiting: await at('waiting'),
    done: 0,
    failed: 0,
    cancelled: 0,
    ...Object.fromEntries(ended.map(({ status, total }) => [status, Number(total)])),
  };
}

async function oldestQueuedAge(db: Database): Promise<number> {
  const firstAt = (stage: Stage) =>
    db
      .selectFrom('bots')
      .select(({ selectFrom }) =>
        selectFrom('runs')
          .select('runs.created_at')
          .whereRef('runs.bot_id', '=', 'bots.id')
          .where('stage', '=', stage)
          .orderBy('runs.seq')
          .limit(1)
          .as('created_at'),
      );
  const firsts = await firstAt('queued').unionAll(firstAt('ready')).unionAll(firstAt('behind')).execute();
  return firsts.reduce((most, { created_at }) => Math.max(most, created_at ? ageOf({ created_at }) : 0), 0);
}

async function deliveryMetrics(db: Database): Promise<Metric[]> {
  const all = db.selectFrom('deliveries').select(db.fn.countAll().as('total'));
  const pending = await totalOf(all.where('status', '=', 'pending'));
  const failed = await totalOf(all.where('status', '=', 'failed'));
  // Counting a whole table is much quicker than counting most of it.
  const delivered = Math.max(0, (await totalOf(all)) - pending - failed);
  const oldest = db.selectFrom('deliveries').select('created_at').where('status', '=', 'pending').orderBy('seq');
  return [
    gauge('beckon_deliveries', 'Outgoing events that are kept.', by('status', { pending, delivered, failed })),
    gauge(
      'beckon_delivery_oldest_pending_seconds',
      'Age of the oldest event that is not yet delivered.',
      ageOf(await oldest.limit(1).executeTakeFirst()),
    ),
  ];
}

/** What the database says, and so the same on every node. */
export async function readStoredMetrics(db: Database, queue: Queue): Promise<Metric[]> {
  const paused = db.selectFrom('triggers').select(db.fn.countAll().as('total')).where('paused_reason', 'is not', null);
  const unanswered = db
    .selectFrom('visitor_sessions')
    .select(db.fn.countAll().as('total'))
    .where('status', '=', 'escalated')
    .where('waiting_since', 'is not', null);
  const jobs = (await queue.depths()).flatMap(({ queue, due, running }) =>
    Object.entries({ due, running }).map(([state, value]) => ({ labels: { queue, state }, value })),
  );
  return [
    gauge('beckon_jobs', 'Background jobs that are due or running.', jobs),
    gauge('beckon_runs', 'Runs that are open, and all that have ended.', by('status', await countRuns(db))),
    gauge('beckon_run_oldest_queued_seconds', 'Age of the oldest run that is queued.', await oldestQueuedAge(db)),
    gauge('beckon_triggers_paused', 'Triggers that repeated failures have paused.', await totalOf(paused)),
    gauge('beckon_visitors_waiting', 'Visitors who wait for a person.', await totalOf(unanswered)),
    ...(await deliveryMetrics(db)),
  ];
}
