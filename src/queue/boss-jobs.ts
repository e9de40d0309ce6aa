import { type RawBuilder, sql } from 'kysely';
import type { PoolConfig } from 'pg';
import { fromKysely, PgBoss } from 'pg-boss';
import type { Logger } from 'pino';
import type { Database } from '../db/schema.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import type { Claimed, Depth, JobStore } from './job-store.ts';

export interface BossOptions {
  config: PoolConfig;
  /** The same at each start on one home. */
  node: string;
  leaseMs: number;
  log: Logger;
}

/** How many strays one transaction gathers. */
const SLICE_JOBS = 100;

const afterMs = (ms: number) => sql`clock_timestamp() + ${ms}::float8 * interval '1 millisecond'`;

/**
 * The jobs of all nodes, in pg-boss. Its `stately` policy keeps at most one waiting and one active job for a key, and
 * an active job's id is its lease. Times cross as delays, so that only the database's clock counts.
 */
export async function openBossJobs(options: BossOptions): Promise<JobStore & { close(): Promise<void> }> {
  const { config, node, leaseMs, log } = options;
  const boss = new PgBoss({
    ...(config as object),
    // Its own connection only makes its tables and queues.
    max: 1,
    // Its supervisor would end leases outside the commits that check them.
    supervise: false,
    schedule: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
    queueCacheIntervalSeconds: 3600,
  });
  boss.on('error', (error) => log.debug({ err: error }, 'pg-boss lost its connection.'));
  const close = (): Promise<void> => boss.stop({ graceful: false });
  await boss.start().catch((error) => close().then(() => Promise.reject(error)));

  const made = new Set<string>();
  async function through(trx: Database, queue: string): Promise<{ db: ReturnType<typeof fromKysely> }> {
    if (!made.has(queue)) {
      await boss
        .createQueue(queue, { policy: 'stately' })
        .catch((error) => Promise.reject(new StorageUnavailableError(error)));
    }
    made.add(queue);
    return { db: fromKysely(trx as never) };
  }

  async function request(trx: Database, queue: string, key: string, dueAt: number, failures = 0): Promise<boolean> {
    const delayMs = dueAt - Date.now();
    // pg-boss fetches by the time at which a transaction began, which may be before it had its turn.
    const due = afterMs(delayMs > 0 ? delayMs + 1 : -60_000);
    const waiting = sql`name = ${queue} and singleton_key = ${key} and state = 'created'`;
    const { rows } = await sql<{ at: string; found: number; moved: number }>`
      with moved as (update pgboss.job set start_after = ${due} where ${waiting} and start_after > ${due} returning id)
      select to_json(${due}) #>> '{}' as at, (select count(*) from pgboss.job where ${waiting}) found,
        (select count(*) from moved) moved`.execute(trx);
    const { at, found, moved } = rows[0] as (typeof rows)[number];
    if (found) return moved > 0;
    await boss.insert(queue, [{ singletonKey: key, startAfter: at, data: { failures } }], await through(trx, queue));
    return true;
  }

  async function free(trx: Database, which: RawBuilder<unknown>): Promise<void> {
    const { rows } = await sql<{ name: string; singleton_key: string }>`
      delete from pgboss.job where state = 'active' and ${which} returning name, singleton_key`.execute(trx);
    for (const { name, singleton_key } of rows) await request(trx, name, singleton_key, 0);
  }

  const lapsed = sql`heartbeat_on + (data ->> 'leaseMs')::int * interval '1 millisecond' < clock_timestamp()`;
  const leasesOf = (jobs: Claimed[]): string[] => jobs.map(({ lease }) => lease);

  return {
    close,
    request,
    async dueIn(db, queues) {
      const { rows } = await sql<{ queue: string; ms: number }>`
        select queue, ceil(extract(epoch from start_after - clock_timestamp()) * 1000)::float8 ms
        from unnest(string_to_array(${queues.join()}, ',')) queue, lateral (
          select start_after from pgboss.job next
          where name = queue and state = 'created' and not blocked and not exists (
            select from pgboss.job where name = queue and state = 'active' and singleton_key = next.singleton_key)
          order by start_after limit 1) earliest`.execute(db);
      return rows;
    },
    async claim(trx, queue, batchSize) {
      const jobs = await boss.fetch(queue, { batchSize, ...(await through(trx, queue)) });
      if (!jobs.length) return [];
      const { rows } = await sql<Claimed>`
        update pgboss.job set data = data || ${JSON.stringify({ node, leaseMs })}::jsonb, heartbeat_on = clock_timestamp()
        where name = ${queue} and id in (${sql.join(jobs.map(({ id }) => id))})
        returning name queue, singleton_key as key, id lease, (data ->> 'failures')::int failures`.execute(trx);
      return rows;
    },
    async holds(trx, { queue, lease }) {
      return (await sql`select 1 from pgboss.job where name = ${queue} and id = ${lease}`.execute(trx)).rows.length > 0;
    },
    async release(trx, { queue, key, lease }, dueAt, failures) {
      const { affected } = await boss.deleteJob(queue, lease, await through(trx, queue));
      if (affected && dueAt !== undefined) await request(trx, queue, key, dueAt, failures);
    },
    freeOwn: (trx) => free(trx, sql`data ->> 'node' = ${node}`),
    async depths(db) {
      const { rows } = await sql<Depth>`
        select name queue, count(*) filter (where state = 'created') due, count(*) filter (where state = 'active') running
        from pgboss.job where start_after <= now() group by name`.execute(db);
      return rows;
    },
    shared: {
      leaseMs,
      async renew(trx, jobs) {
        const held: string[] = [];
        for (const [queue, group] of Map.groupBy(jobs, (job) => job.queue)) {
          held.push(...((await boss.touch(queue, leasesOf(group), await through(trx, queue))).settled ?? []));
        }
        return held;
      },
      async hasStrays(db) {
        const strays = sql`select 1 from jobs union all select 1 from pgboss.job where state = 'active' and ${lapsed}`;
        return (await sql`${strays} limit 1`.execute(db)).rows.length > 0;
      },
      async gatherStrays(trx) {
        await free(trx, lapsed);
        // What a command, a restore or a move from SQLite has left.
        const { rows } = await sql<{ queue: string; key: string; due_at: number }>`
          delete from jobs where (queue, key) in (select queue, key from jobs order by due_at limit ${SLICE_JOBS})
          returning queue, key, due_at`.execute(trx);
        for (const { queue, key, due_at } of rows) await request(trx, queue, key, due_at);
      },
    },
  };
}
