import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import { type Claimed, jobTable } from './job-table.ts';

/**
 * A job says only "look at this key now": the handler's own tables say what there is to do. One key is never worked
 * on twice at once, and requests for it merge into the earliest.
 */
export interface Job {
  key: string;
  /** Aborts when Beckon is stopping or the lease is lost. The job is then run again later. */
  signal: AbortSignal;
  /** A group commit that fails, and stores nothing, once the lease is lost. */
  commit: Commit;
}

/** Resolves to the time, in milliseconds since 1970, when the key needs another look. Throwing retries with back-off. */
export type Handler = (job: Job) => Promise<number | undefined>;

export interface Queue {
  /** Stores the request in the caller's transaction. */
  enqueue(trx: Database, queue: string, key: string, dueAt?: number): Promise<void>;
  /** Names the handler of a queue, and how many of its keys it takes at once. */
  work(queue: string, concurrency: number, handler: Handler): void;
  start(): Promise<void>;
  /** Aborts the running jobs and waits for them. */
  stop(): Promise<void>;
}

interface Worker {
  concurrency: number;
  handler: Handler;
  running: Map<string, { claimed: Claimed; controller: AbortController; done: Promise<void> }>;
  polling?: boolean;
  pollAgain?: boolean;
  timer?: NodeJS.Timeout;
}

/** Finds the jobs that a command beside the server has stored. */
const IDLE_POLL_MS = 2000;
const MAX_BACKOFF_MS = 5 * 60_000;

export function createQueue({
  db,
  commit,
  log,
  leaseMs = 20_000,
}: {
  db: Database;
  commit: Commit;
  log: Logger;
  leaseMs?: number;
}): Queue {
  const workers = new Map<string, Worker>();
  let heartbeat: NodeJS.Timeout | undefined;

  async function run(name: string, worker: Worker, claimed: Claimed, signal: AbortSignal): Promise<void> {
    const leased: Commit = (work) =>
      commit(async (trx) => {
        if (!(await jobTable(trx, name).holds(claimed))) throw new Error('The lease on this job has been lost.');
        return work(trx);
      });
    let next: { dueAt: number | undefined; failures: number };
    try {
      next = { dueAt: await worker.handler({ key: claimed.key, signal, commit: leased }), failures: 0 };
    } catch (error) {
      const delayMs = signal.aborted ? 0 : Math.min(MAX_BACKOFF_MS, 1000 * 2 ** claimed.failures);
      if (!signal.aborted)
        log.warn({ err: error }, `A ${name} job failed, and will be tried again: ${(error as Error).message}`);
      next = { dueAt: Date.now() + delayMs, failures: claimed.failures + 1 };
    }
    await commit((trx) => jobTable(trx, name).release(claimed, next.dueAt, next.failures));
  }

  async function claimDue(name: string, worker: Worker): Promise<number> {
    const free = worker.concurrency - worker.running.size;
    const dueAt = free > 0 ? await jobTable(db, name).nextDue() : undefined;
    if (dueAt === undefined || dueAt > Date.now())
      return Math.min(IDLE_POLL_MS, (dueAt ?? Number.POSITIVE_INFINITY) - Date.now());
    const lease = randomUUID();
    const jobs = await commit((trx) =>
      jobTable(trx, name).claim(free, lease, Date.now() + leaseMs, [...worker.running.keys()]),
    );
    for (const claimed of jobs) {
      const controller = new AbortController();
      if (!heartbeat) controller.abort();
      const done = run(name, worker, claimed, controller.signal)
        .catch((error: Error) => log.error({ err: error }, `The end of a ${name} job was not stored: ${error.message}`))
        .finally(() => {
          worker.running.delete(claimed.key);
          void poll(name);
        });
      worker.running.set(claimed.key, { controller, done, claimed });
    }
    return jobs.length ? 0 : IDLE_POLL_MS;
  }

  async function poll(name: string): Promise<void> {
    const worker = workers.get(name);
    if (!worker || !heartbeat) return;
    worker.pollAgain = true;
    if (worker.polling) return;
    worker.polling = true;
    clearTimeout(worker.timer);
    let waitMs = 0;
    while (heartbeat && (worker.pollAgain || waitMs <= 0)) {
      worker.pollAgain = false;
      waitMs = await claimDue(name, worker).catch((error: Error) => {
        log.debug({ err: error }, 'Jobs could not be claimed.');
        return IDLE_POLL_MS;
      });
    }
    worker.polling = false;
    worker.timer = setTimeout(poll, waitMs, name).unref();
  }

  async function renewLeases(): Promise<void> {
    const held = [...workers].flatMap(([name, { running }]) => [...running.values()].map((job) => ({ name, ...job })));
    await Promise.all(
      held.map(async ({ name, claimed, controller }) => {
        if (!(await commit((trx) => jobTable(trx, name).renew(claimed, Date.now() + leaseMs)))) controller.abort();
      }),
    ).catch((error: Error) => log.debug({ err: error }, 'Leases could not be renewed.'));
  }

  return {
    async enqueue(trx, name, key, dueAt = Date.now()) {
      await jobTable(trx, name).request(key, dueAt);
      // The poll's query waits for the connection, and so for the caller's commit.
      setImmediate(poll, name);
    },
    work: (name, concurrency, handler) => void workers.set(name, { concurrency, handler, running: new Map() }),
    async start() {
      // One server owns this database, so any lease in it is a dead one's.
      await db.updateTable('jobs').set({ due_at: 0 }).where('lease', 'is not', null).execute();
      heartbeat = setInterval(renewLeases, leaseMs / 3).unref();
      for (const name of workers.keys()) void poll(name);
    },
    async stop() {
      clearInterval(heartbeat);
      heartbeat = undefined;
      // Lets a claim that is already waiting go through, so that its jobs are among those awaited.
      await commit(async () => {});
      const running = [...workers.values()].flatMap((worker) => [...worker.running.values()]);
      for (const { controller } of running) controller.abort();
      await Promise.all(running.map(({ done }) => done));
    },
  };
}
