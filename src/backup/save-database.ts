import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { saveAsSqlite } from '../db/copy/save-as-sqlite.ts';
import { DATABASE, type Place } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { openStored } from './open-stored.ts';
import { withPostgres } from './with-postgres.ts';

/** Leaves either kind of database in `folder` as a SQLite file, as it is at one moment. It holds up no server. */
export async function saveDatabase({ home, databaseUrl }: Place, folder: string, progress: OnProgress): Promise<void> {
  const path = join(folder, DATABASE);
  if (databaseUrl) {
    return withPostgres(databaseUrl, async ({ db, address, version }) => {
      if (version === 0) throw new SetupError(`Beckon has not run with the database ${address}.`);
      await saveAsSqlite(db, path, progress);
    });
  }
  progress('Copying the database');
  const sqlite = openStored(home);
  try {
    // One read transaction, and it leaves out free pages.
    sqlite.prepare('VACUUM INTO ?').run(path);
  } finally {
    sqlite.close();
  }
  chmodSync(path, 0o600);
}
