import type { ColumnDefinitionBuilder, Generated, Kysely } from 'kysely';
import type { RunStatus } from '../../protocol/runs.ts';
import { type Listed, listedTable, notNull, ofBot } from './listed-table.ts';

/** Both extra stages show as `queued`: a run is `behind` an identical one that waits, and `ready` once it has a job. */
export type Stage = RunStatus | 'behind' | 'ready';

/** Times that are numbers are milliseconds since 1970. */
export interface TriggerTables {
  triggers: Listed & {
    bot_id: string;
    /** The JSON of what the owner sets. */
    fields: string;
    paused_reason: string | null;
    failures: Generated<number>;
    secret: string;
    old_secret: string | null;
    old_secret_until: number | null;
    /** Until the secret has been shown: the chat or builder run that made the trigger. */
    unseen_in: string | null;
    next_run_at: number | null;
    scheduled_run_id: string | null;
    /** The last day on which the owner was told that its runs wait for the budget. */
    held_on: string | null;
    queued_runs: Generated<number>;
    queued_bytes: Generated<number>;
  };
  runs: Listed & {
    bot_id: string;
    /** Outlives its trigger. A message to the builder has its bot's id here. */
    trigger_id: string;
    audience: 'owner' | 'task' | 'caller';
    stage: Stage;
    bytes: number;
    dedupe_key: string | null;
    /** Of the body, once the run has waited or stood behind one that did. */
    digest: string | null;
    /** Someone is holding a connection, and is told that it failed unless it starts by then. */
    start_by: number | null;
    worked_ms: Generated<number>;
    /** How many steps it had at its last retry. */
    retried_at_step: Generated<number>;
    finished_at: string | null;
    answer: string | null;
    error: string | null;
    task: string;
    body: Buffer | null;
  };
  run_steps: { run_id: string; position: number; step: string };
  run_counts: { bot_id: string; day: string; status: RunStatus; count: number };
  approvals: Listed & {
    bot_id: string;
    run_id: string;
    /** The step that it allows, so that it is used once. */
    position: number;
    tool: string;
    args: string;
    question: string;
    expires_at: string;
    decision: 'open' | 'approved' | 'denied' | 'expired';
  };
  bot_state: { bot_id: string; version: number; json: string };
  reminders: Listed & { text: string; schedule: string; due_at: number };
}

const counter = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo(0);
const ofRun = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('runs.id').onDelete('cascade');

async function createRuns(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'runs')
    // No cascade, which would stall everything: a deleted bot's runs are pruned in slices.
    .addColumn('bot_id', 'text', notNull)
    .addColumn('trigger_id', 'text', notNull)
    .addColumn('audience', 'text', notNull)
    .addColumn('stage', 'text', notNull)
    .addColumn('bytes', 'integer', notNull)
    .addColumn('dedupe_key', 'text')
    .addColumn('digest', 'text')
    .addColumn('start_by', 'bigint')
    .addColumn('worked_ms', 'integer', counter)
    .addColumn('retried_at_step', 'integer', counter)
    .addColumn('finished_at', 'text')
    .addColumn('answer', 'text')
    .addColumn('error', 'text')
    // Last, so that the other columns are read without them.
    .addColumn('task', 'text', notNull)
    .addColumn('body', 'blob')
    .execute();
  // Every full index slows the intake, so the run log merges its pages from these two.
  for (const owner of ['bot_id', 'trigger_id']) {
    await db.schema.createIndex(`runs_by_${owner}`).on('runs').columns([owner, 'stage', 'seq']).execute();
  }
  const sparse = { dedupe_key: ['trigger_id'], digest: ['trigger_id', 'stage', 'seq'], finished_at: [] };
  for (const [column, rest] of Object.entries(sparse)) {
    await db.schema
      .createIndex(`runs_by_${column}`)
      .on('runs')
      .columns([column, ...rest])
      .where(column, 'is not', null)
      .execute();
  }
  await db.schema
    .createTable('run_steps')
    .addColumn('run_id', 'text', ofRun)
    .addColumn('position', 'integer', notNull)
    .addColumn('step', 'text', notNull)
    .addPrimaryKeyConstraint('run_steps_key', ['run_id', 'position'])
    .execute();
  await db.schema
    .createTable('run_counts')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('day', 'text', notNull)
    .addColumn('status', 'text', notNull)
    .addColumn('count', 'integer', notNull)
    .addPrimaryKeyConstraint('run_counts_key', ['bot_id', 'day', 'status'])
    .execute();
  await listedTable(db, 'approvals')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('run_id', 'text', ofRun)
    .addColumn('position', 'integer', notNull)
    .addColumn('tool', 'text', notNull)
    .addColumn('args', 'text', notNull)
    .addColumn('question', 'text', notNull)
    .addColumn('expires_at', 'text', notNull)
    .addColumn('decision', 'text', notNull)
    .execute();
  for (const column of ['run_id', 'decision']) {
    await db.schema.createIndex(`approvals_by_${column}`).on('approvals').columns([column, 'seq']).execute();
  }
}

export async function createTriggers(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'triggers')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('fields', 'text', notNull)
    .addColumn('paused_reason', 'text')
    .addColumn('failures', 'integer', counter)
    .addColumn('secret', 'text', notNull)
    .addColumn('old_secret', 'text')
    .addColumn('old_secret_until', 'bigint')
    .addColumn('unseen_in', 'text')
    .addColumn('next_run_at', 'bigint')
    .addColumn('scheduled_run_id', 'text')
    .addColumn('held_on', 'text')
    .addColumn('queued_runs', 'integer', counter)
    .addColumn('queued_bytes', 'bigint', counter)
    .execute();
  await createRuns(db);
  await db.schema
    .createTable('bot_state')
    .addColumn('bot_id', 'text', (column) => ofBot(column).primaryKey())
    .addColumn('version', 'integer', notNull)
    .addColumn('json', 'text', notNull)
    .execute();
  await listedTable(db, 'reminders')
    .addColumn('text', 'text', notNull)
    .addColumn('schedule', 'text', notNull)
    .addColumn('due_at', 'bigint', notNull)
    .execute();
}
