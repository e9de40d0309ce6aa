import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Stage } from '../../db/migrations/triggers.ts';
import type { Database, Tables } from '../../db/schema.ts';
import type { RunStatus } from '../../protocol/runs.ts';

export type StoredRun = Selectable<Tables['runs']>;

export const HEAD = [
  'id',
  'bot_id',
  'trigger_id',
  'audience',
  'stage',
  'bytes',
  'digest',
  'start_by',
  'finished_at',
] as const;

/** A run without its texts, which may be large. */
export type RunHead = Pick<StoredRun, (typeof HEAD)[number]>;

export const OPEN_STAGES: Stage[] = ['queued', 'behind', 'ready', 'running', 'waiting'];
export const STAGES: Stage[] = [...OPEN_STAGES, 'done', 'failed', 'cancelled'];

export const statusOf = (stage: Stage): RunStatus => (stage === 'behind' || stage === 'ready' ? 'queued' : stage);

/** Leaves out the runs of a deleted bot, which only wait to be pruned. */
export const keptRuns = (db: Database): SelectQueryBuilder<Tables, 'runs', object> =>
  db
    .selectFrom('runs')
    .where(({ exists, selectFrom }) =>
      exists(selectFrom('bots').select('bots.id').whereRef('bots.id', '=', 'runs.bot_id')),
    );

export const findHead = (db: Database, id: string): Promise<RunHead | undefined> =>
  keptRuns(db).select(HEAD).where('id', '=', id).executeTakeFirst();

export const findRun = (db: Database, id: string): Promise<StoredRun | undefined> =>
  keptRuns(db).selectAll().where('id', '=', id).executeTakeFirst();

export const inputOf = ({ task, body }: Pick<StoredRun, 'task' | 'body'>): string =>
  body === null ? task : `${task}\n\nПодія (тіло вебхука):\n${body.toString()}`;

/** The first of these runs, and as many more as fit in `maxBytes`. */
export function firstBytes<Run extends { bytes: number }>(runs: Run[], maxBytes: number): Run[] {
  let total = 0;
  return runs.filter(({ bytes }, index) => {
    total += bytes;
    return index === 0 || total <= maxBytes;
  });
}
