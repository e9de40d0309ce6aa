import { sql } from 'kysely';
import type { Database } from '../schema.ts';

export interface PendingJob {
  queue: string;
  key: string;
  due_at: number;
}

/** Every job of a PostgreSQL database, those still in the `jobs` table included, as one row of that table a key. */
export async function pendingJobs(db: Database): Promise<PendingJob[]> {
  const hasBoss = (await sql`select 1 where to_regclass('pgboss.job') is not null`.execute(db)).rows.length > 0;
  const inBoss = sql`union all select name, singleton_key, (extract(epoch from start_after) * 1000)::bigint from pgboss.job`;
  const { rows } = await sql<PendingJob>`
    select queue, key, min(due_at) due_at from (select queue, key, due_at from jobs ${hasBoss ? inBoss : sql``}) every_job
    group by queue, key order by queue, key`.execute(db);
  return rows;
}
