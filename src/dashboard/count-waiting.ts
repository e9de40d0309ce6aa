import type { SelectQueryBuilder } from 'kysely';
import type { Database, Tables } from '../db/schema.ts';
import { MOST_COUNTED, type Waiting } from '../protocol/dashboard.ts';

export async function countWaiting(db: Database): Promise<Waiting> {
  const count = async <Table extends keyof Tables>(rows: SelectQueryBuilder<Tables, Table, object>): Promise<number> =>
    (await rows.limit(MOST_COUNTED).execute()).length;
  return {
    approvals: await count(db.selectFrom('approvals').select('seq').where('decision', '=', 'open')),
    visitors: await count(
      db
        .selectFrom('visitor_sessions')
        .select('seq')
        .where('status', '=', 'escalated')
        .where('waiting_since', 'is not', null),
    ),
    notifications: await count(db.selectFrom('notifications').select('seq').where('read', '=', 0)),
  };
}
