import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import { type Bus, createBus } from './bus.ts';
import type { Depth, JobStore } from './job-store.ts';
import { jobTable } from './job-table.ts';
import { createLeases, type Lease } from './leases.ts';

/**
 * A job says only "look at this key now": the handler's own tables say what there is to do. One key is never worked
 * on twice at once, and requests for it merge into the earliest.
 */
export interface Job {
  key: string;
  /** Aborts when Beckon is stopping or the lease is lost. The job is then run again later. */
  signal: AbortSignal;
  /** A group commit that stores nothing once the lease is lost, and resolves only while it is held. */
  commit: Commit;
}

/** Resolves to the time, in milliseconds since 1970, when the key needs another look. Throwing retries with back-off. */
export type Handler = (job: Job) => Promise<number | undefined>;

export interface WorkOptions {
  /** While this is false, the queue is left to other nodes. */
  only?(): boolean;
  /** When Beckon is stopping, a job that has begun gets time to finish. */
  drains?: boolean;
}

export interface Queue {
  /** Stores the request in the caller's transaction. */
  enqueue(trx: Database, queue: string, key: string, dueAt?: number): Promise<void>;
  /** Names the handler of a queue, and how many of its keys this node takes at once. */
  work(queue: string, concurrency: number, handler: Handler, options?: WorkOptions): void;
  /** Over all nodes, for each queue that is not idle. */
  depths(): Promise<Depth[]>;
  start(): Promise<void>;
  /** Takes no more jobs, aborts the running ones, and waits for them. Those that drain go on until `drained` aborts. */
  stop(options?: { drained?: AbortSignal }): Promise<void>;
}

export interface QueueParts {
  db: Database;
  commit: Commit;
  log: Logger;
  bus?: Bus;
  store?: JobStore;
}

interface Worker extends WorkOptions {
  name: string;
  concurrency: number;
  handler: Handler;
  running: Map<Lease, Promise<void>>;
  polling?: Promise<void>;
  pollAgain?: boolean;
  timer?: NodeJS.Timeout;
}

const TOPIC = 'jobs';
/** Finds the jobs that a command beside the server has stored, and covers a hint that the bus has missed. */
const IDLE_POLL_MS = 2000;
const RETRY_MS = 1000;
const MAX_BACKOFF_MS = 5 * 60_000;
/** Among nodes, work is taken a little at a time, and a full node lets emptier ones go first by this long. */
const SHARE_JOBS = 8;
const HESITATE_MS = 20;

export function createQueue({ db, commit, log, bus = createBus(), store = jobTable }: QueueParts): Queue {
  const workers = new Map<string, Worker>();
  const leases = createLeases({ db, commit, store, log });
  const stopped = new AbortController();
  let taking = false;
  let idle: NodeJS.Timeout | undefined;

  const roomOf = ({ concurrency, running, only }: Worker): number =>
    taking && only?.() !== false ? concurrency - running.size : 0;

  async function release({ job }: Lease, dueAt: number | undefined, failures: number): Promise<void> {
    for (;;) {
      try {
        return await commit(async (trx) => {
          await store.release(trx, job, dueAt, failures);
          if (!taking) bus.publishOnCommit(trx, TOPIC, job.queue);
        });
      } catch (error) {
        log.debug({ err: error }, `The end of a ${job.queue} job was not stored.`);
        if (!taking) return;
        await sleep(RETRY_MS);
      }
    }
  }

  async function run({ handler, running }: Worker, lease: Lease): Promise<void> {
    const { queue, key, failures } = lease.job;
    const { signal } = lease.controller;
    let next: [dueAt: number | undefined, failures: number];
    try {
      // This node may have lost the key and claimed it again, while its old handler is still ending.
      for (const [old, done] of [...running].filter(([{ job }]) => job.key === key)) {
        old.controller.abort();
        await done;
      }
      if (!taking) lease.controller.abort();
      signal.throwIfAborted();
      next = [await handler({ key, signal, commit: lease.commit }), 0];
    } catch (error) {
      const about = { err: error, ...(key.startsWith('run_') && { run_id: key }) };
      if (!signal.aborted)
        log.warn(about, `A ${queue} job failed, and will be tried again: ${(error as Error).message}`);
      const delayMs = Math.min(MAX_BACKOFF_MS, RETRY_MS * 2 ** failures);
      if (signal.aborted) next = [Date.now(), failures];
      // Not the job's fault, and it must go on soon after the database does.
      else if (error instanceof StorageUnavailableError) next = [Date.now() + RETRY_MS, failures];
      else next = [Date.now() + delayMs, failures + 1];
    }
    await release(lease, ...next);
  }

  /** Resolves to how long there is nothing more to claim. */
  async function claimDue(worker: Worker): Promise<number> {
    const { name, running, concurrency } = worker;
    if (store.shared && running.size && roomOf(worker)) await sleep((HESITATE_MS * running.size) / concurrency);
    worker.pollAgain = false;
    const [next] = roomOf(worker) ? await store.dueIn(db, [name]) : [];
    if (!next || next.ms > 0) return next?.ms ?? Number.POSITIVE_INFINITY;
    const askedAt = Date.now();
    const jobs = await commit(async (trx) => {
      const most = Math.min(roomOf(worker), store.shared ? SHARE_JOBS : concurrency);
      return most ? store.claim(trx, name, most) : [];
    });
    for (const lease of jobs.map((job) => leases.hold(job, askedAt))) {
      const done = run(worker, lease).finally(() => {
        lease.forget();
        running.delete(lease);
        poll(worker);
      });
      running.set(lease, done);
    }
    return jobs.length ? 0 : HESITATE_MS;
  }

  async function claimAll(worker: Worker): Promise<void> {
    let waitMs: number;
    do {
      waitMs = await claimDue(worker).catch((error: Error) => {
        log.debug({ err: error }, 'Jobs could not be claimed.');
        return RETRY_MS;
      });
    } while (worker.pollAgain || waitMs <= 0);
    worker.polling = undefined;
    if (waitMs <= IDLE_POLL_MS) worker.timer = setTimeout(poll, waitMs, worker).unref();
  }

  function poll(worker: Worker): void {
    if (!taking) return;
    clearTimeout(worker.timer);
    worker.pollAgain = true;
    worker.polling ??= claimAll(worker);
  }

  /** One query for all queues, so that an idle node stays idle. */
  async function pollSoonDue(): Promise<void> {
    const open = [...workers.values()].filter(roomOf).map(({ name }) => name);
    const due = open.length ? await store.dueIn(db, open).catch(() => []) : [];
    for (const { queue, ms } of due) if (ms <= IDLE_POLL_MS) poll(workers.get(queue) as Worker);
  }

  bus.subscribe(TOPIC, (name) => {
    const worker = name && workers.get(name);
    if (worker) poll(worker);
    else if (!name) void pollSoonDue();
  });

  return {
    async enqueue(trx, name, key, dueAt = Date.now()) {
      if (await store.request(trx, name, key, dueAt)) bus.publishOnCommit(trx, TOPIC, name);
    },
    work(name, concurrency, handler, options) {
      workers.set(name, { ...options, name, concurrency, handler, running: new Map() });
    },
    depths: () => store.depths(db),
    async start() {
      await commit(store.freeOwn);
      taking = true;
      idle = setInterval(pollSoonDue, IDLE_POLL_MS).unref();
      void leases.keep(stopped.signal, () => bus.publish(TOPIC));
      bus.publish(TOPIC);
    },
    async stop({ drained } = {}) {
      taking = false;
      clearInterval(idle);
      await Promise.all(
        [...workers.values()].map(async ({ running, polling, drains }) => {
          function abort(): void {
            for (const { controller } of running.keys()) controller.abort();
          }
          if (drains && drained?.aborted === false) drained.addEventListener('abort', abort);
          else abort();
          await polling;
          await Promise.all(running.values());
        }),
      );
      stopped.abort();
    },
  };
}
