import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';

/** Where the data is: in PostgreSQL if there is a URL, and otherwise in the home. */
export interface Place {
  home: string;
  databaseUrl?: string | undefined;
}

export const DATABASE = 'beckon.db';
const NOTE = 'data-is-in-postgres.txt';

export function notMigrated(home: string): SetupError {
  return new SetupError(
    `This home's data is in ${join(home, DATABASE)}, and BECKON_DATABASE_URL names a database that does not have it. Run "beckon migrate" to bring it along, or move that file away to do without it.`,
  );
}

/** Refuses a place that would hide the home's data, because BECKON_DATABASE_URL has been set or forgotten. */
export function checkPlace({ home, databaseUrl }: Place): void {
  const moved = existsSync(join(home, NOTE));
  if (databaseUrl && !moved && existsSync(join(home, DATABASE))) throw notMigrated(home);
  if (!databaseUrl && moved) {
    throw new SetupError(
      `This home's data is in PostgreSQL. Set BECKON_DATABASE_URL, or delete ${join(home, NOTE)} to use SQLite without that data.`,
    );
  }
}

export function noteMoved(home: string): void {
  const text = "This home's data is in PostgreSQL. While this file is here, Beckon needs BECKON_DATABASE_URL.\n";
  if (!existsSync(join(home, NOTE))) writeFileSync(join(home, NOTE), text, { mode: 0o600, flush: true });
}
