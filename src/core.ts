import type { Logger } from 'pino';
import type { Agent } from './agent/create-agent.ts';
import type { Bots } from './bots/bots.ts';
import type { Budgets } from './bots/budgets.ts';
import type { Commit } from './db/group-commit.ts';
import type { Postgres } from './db/postgres/postgres-at.ts';
import type { Database } from './db/schema.ts';
import type { GuardedHttp } from './net/guarded-http.ts';
import type { Nodes } from './nodes/nodes.ts';
import type { Bus } from './queue/bus.ts';
import type { Queue } from './queue/queue.ts';
import type { Drain } from './server/drain.ts';
import type { Listeners } from './server/listeners.ts';
import type { Settings } from './settings/settings.ts';

/** What every capability stands on. What one needs of another is handed to it beside this, in `app.ts`. */
export interface Core {
  /** For reading. SQLite has one connection, so a query on it from inside `commit` would wait for ever. */
  db: Database;
  commit: Commit;
  /** Undefined on SQLite. */
  postgres: Postgres | undefined;
  queue: Queue;
  bus: Bus;
  nodes: Nodes;
  drain: Drain;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  home: string;
  log: Logger;
  http: GuardedHttp;
  listeners: Listeners;
  agent: Agent;
  bots: Bots;
  budgets: Budgets;
  /** Stores a notification for the owner in the caller's transaction. */
  notify(trx: Database, kind: string, text: string): Promise<void>;
  /** Runs when Beckon stops: after the listeners and the queue, before the database. */
  onStop(cleanup: () => unknown): void;
}
