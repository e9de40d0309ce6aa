import type { Logger } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Queue } from '../queue/queue.ts';

export type Search = Record<never, never>;

export interface SearchParts {
  db: Database;
  commit: Commit;
  queue: Queue;
  log: Logger;
  modelsDir: string;
  onStop(cleanup: () => unknown): void;
}

export function openSearch(_parts: SearchParts): Search {
  return {};
}
