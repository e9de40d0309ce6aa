import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { loadFromSqlite } from '../db/copy/load-from-sqlite.ts';
import { formatVersion } from '../db/format-version.ts';
import { DATABASE, noteMoved, type Place } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { checkDatabase } from './check-database.ts';
import { claimStopped } from './claim-stopped.ts';
import { withPostgres } from './with-postgres.ts';

interface Migrated {
  from: string;
  to: string;
  /** By table. */
  rows: Record<string, number>;
}

/** Copies a home's SQLite database into an empty PostgreSQL one, all of it or none, and has the home use that. */
export async function migrateHome({ home, databaseUrl }: Place, progress: OnProgress): Promise<Migrated> {
  const from = join(home, DATABASE);
  if (!databaseUrl)
    throw new SetupError('Set BECKON_DATABASE_URL to the PostgreSQL database that is to take the data.');
  if (!existsSync(from))
    throw new SetupError(`There is no ${from}, so there is nothing to move. Is BECKON_HOME right?`);
  const release = claimStopped(home);
  return withPostgres(databaseUrl, async ({ db, address }) => {
    progress('Checking the database');
    const { fault } = checkDatabase(home) ?? {};
    if (fault) throw new SetupError(`${from} ${fault}. Nothing has been changed.`);
    const rows = await loadFromSqlite(db, from, progress, async (trx) => {
      if ((await formatVersion(trx)) === 0) return;
      throw new SetupError(
        `Beckon has already used the database ${address}. Name an empty one. Nothing has been changed.`,
      );
    });
    noteMoved(home);
    return { from, to: address, rows };
  }).finally(release);
}
