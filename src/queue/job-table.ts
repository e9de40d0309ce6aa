import { sql } from 'kysely';
import type { Database } from '../db/schema.ts';

export interface Claimed {
  key: string;
  lease: string;
  failures: number;
}

export interface JobTable {
  request(key: string, dueAt: number): Promise<void>;
  nextDue(): Promise<number | undefined>;
  claim(most: number, lease: string, until: number, except: string[]): Promise<Claimed[]>;
  holds(job: Claimed): Promise<boolean>;
  renew(job: Claimed, until: number): Promise<boolean>;
  release(job: Claimed, dueAt: number | undefined, failures: number): Promise<void>;
}

/** The rows of one queue. */
export function jobTable(db: Database, queue: string): JobTable {
  const rowOf = ({ key, lease }: Claimed) => sql<boolean>`queue = ${queue} and key = ${key} and lease = ${lease}`;
  const find = (job: Claimed) => db.selectFrom('jobs').select('again_at').where(rowOf(job)).executeTakeFirst();
  return {
    async request(key, dueAt) {
      await sql`insert into jobs (queue, key, due_at) values (${queue}, ${key}, ${dueAt})
        on conflict (queue, key) do update set
          due_at = iif(lease is null, excluded.due_at, due_at),
          again_at = iif(lease is null, null, excluded.due_at)
        where excluded.due_at < coalesce(iif(lease is null, due_at, again_at), excluded.due_at + 1)`.execute(db);
    },
    async nextDue() {
      const query = db.selectFrom('jobs').select('due_at').where('queue', '=', queue).orderBy('due_at').limit(1);
      return (await query.executeTakeFirst())?.due_at;
    },
    async claim(most, lease, until, except) {
      const due = db
        .selectFrom('jobs')
        .select('key')
        .where('queue', '=', queue)
        .where('due_at', '<=', Date.now())
        .where('key', 'not in', except)
        .orderBy('due_at')
        .limit(most);
      const rows = await db
        .updateTable('jobs')
        .set({ lease, due_at: until, again_at: null })
        .where('queue', '=', queue)
        .where('key', 'in', due)
        .returning(['key', 'failures'])
        .execute();
      return rows.map((row) => ({ ...row, lease }));
    },
    holds: async (job) => (await find(job)) !== undefined,
    async renew(job, until) {
      const { numUpdatedRows } = await db
        .updateTable('jobs')
        .set({ due_at: until })
        .where(rowOf(job))
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },
    async release(job, dueAt, failures) {
      const next = Math.min(dueAt ?? Number.POSITIVE_INFINITY, (await find(job))?.again_at ?? Number.POSITIVE_INFINITY);
      const query = Number.isFinite(next)
        ? db.updateTable('jobs').set({ due_at: next, lease: null, again_at: null, failures }).where(rowOf(job))
        : db.deleteFrom('jobs').where(rowOf(job));
      await query.execute();
    },
  };
}
