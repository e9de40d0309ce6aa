import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from '../db/schema.ts';
import type { Claimed, Depth, JobStore } from './job-store.ts';

const rowOf = ({ queue, key, lease }: Claimed) => sql<boolean>`queue = ${queue} and key = ${key} and lease = ${lease}`;
const find = (db: Database, job: Claimed) =>
  db.selectFrom('jobs').select('again_at').where(rowOf(job)).executeTakeFirst();

/** One server's jobs. On PostgreSQL only commands write here, and the nodes take over what they find. */
export const jobTable: JobStore = {
  async request(trx, queue, key, dueAt) {
    const { numAffectedRows } = await sql`
      insert into jobs (queue, key, due_at) values (${queue}, ${key}, ${Math.ceil(dueAt)})
      on conflict (queue, key) do update set
        due_at = case when jobs.lease is null then excluded.due_at else jobs.due_at end,
        again_at = case when jobs.lease is not null then excluded.due_at end
      where excluded.due_at < coalesce(
        case when jobs.lease is null then jobs.due_at else jobs.again_at end, excluded.due_at + 1)`.execute(trx);
    return Boolean(numAffectedRows);
  },
  async dueIn(db, queues) {
    const { rows } = await sql<{ queue: string; due_at: number | null }>`
      with asked (queue) as (values ${sql.join(queues.map((queue) => sql`(${queue})`))})
      select queue, (select due_at from jobs where queue = asked.queue and lease is null order by due_at limit 1) due_at
      from asked`.execute(db);
    return rows.flatMap(({ queue, due_at }) => (due_at === null ? [] : { queue, ms: due_at - Date.now() }));
  },
  async claim(trx, queue, most) {
    const lease = randomUUID();
    const due = trx
      .selectFrom('jobs')
      .select('key')
      .where('queue', '=', queue)
      .where('due_at', '<=', Date.now())
      .where('lease', 'is', null)
      .orderBy('due_at')
      .limit(most);
    const rows = await trx
      .updateTable('jobs')
      .set({ lease, again_at: null })
      .where('queue', '=', queue)
      .where('key', 'in', due)
      .returning(['key', 'failures'])
      .execute();
    return rows.map((row) => ({ ...row, queue, lease }));
  },
  holds: async (trx, job) => (await find(trx, job)) !== undefined,
  async release(trx, job, dueAt = Number.POSITIVE_INFINITY, failures = 0) {
    const next = Math.ceil(Math.min(dueAt, (await find(trx, job))?.again_at ?? dueAt));
    const query = Number.isFinite(next)
      ? trx.updateTable('jobs').set({ due_at: next, lease: null, again_at: null, failures }).where(rowOf(job))
      : trx.deleteFrom('jobs').where(rowOf(job));
    await query.execute();
  },
  async freeOwn(trx) {
    await trx.updateTable('jobs').set({ lease: null, again_at: null }).where('lease', 'is not', null).execute();
  },
  async depths(db) {
    const { rows } = await sql<Depth>`
      select queue, count(*) - count(lease) due, count(lease) running from jobs
      where lease is not null or due_at <= ${Date.now()} group by queue`.execute(db);
    return rows;
  },
};
