import type { Database } from '../db/schema.ts';

export interface Claimed {
  queue: string;
  key: string;
  lease: string;
  failures: number;
}

export interface Depth {
  queue: string;
  due: number;
  running: number;
}

/** Where jobs are kept. Its writes are made inside commits, which take turns, so none of them races another. */
export interface JobStore {
  /** Resolves to false if the key was already due by then. */
  request(trx: Database, queue: string, key: string, dueAt: number): Promise<boolean>;
  /** For each of these queues that has a job to claim: in how many milliseconds. */
  dueIn(db: Database, queues: string[]): Promise<{ queue: string; ms: number }[]>;
  claim(trx: Database, queue: string, most: number): Promise<Claimed[]>;
  holds(trx: Database, job: Claimed): Promise<boolean>;
  /** Does nothing unless the lease is still held. */
  release(trx: Database, job: Claimed, dueAt: number | undefined, failures: number): Promise<void>;
  /** Frees the jobs that this home's last server held when it died. */
  freeOwn(trx: Database): Promise<void>;
  depths(db: Database): Promise<Depth[]>;
  /** Missing when there is only one server, whose leases last as long as it does. */
  shared?: SharedLeases;
}

export interface SharedLeases {
  leaseMs: number;
  /** Resolves to the leases that were still held. */
  renew(trx: Database, jobs: Claimed[]): Promise<string[]>;
  hasStrays(db: Database): Promise<boolean>;
  /** Makes some of the jobs that nobody looks after claimable. */
  gatherStrays(trx: Database): Promise<void>;
}
