import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { saveAsSqlite } from '../copy/save-as-sqlite.ts';
import { applyMigrations, formatVersion, refuseNewer } from '../format-version.ts';
import { DATABASE, noteMoved, notMigrated } from '../place.ts';
import type { Database, Migration } from '../schema.ts';
import { openPostgres } from './open-postgres.ts';
import type { Postgres } from './postgres-at.ts';
import { takeYourTime } from './take-your-time.ts';

/** Of nodes that start together, one makes the copy and migrates, and the others then find nothing to do. */
export async function openShared(home: string, postgres: Postgres, migrations: Migration[]): Promise<Database> {
  const db = await openPostgres(postgres, { patient: true });
  async function readVersion(from: Database): Promise<number> {
    const version = await formatVersion(from);
    refuseNewer(`The database ${postgres.address}`, version, migrations);
    return version;
  }
  async function upgrade(trx: Database): Promise<void> {
    const version = await readVersion(trx);
    if (version === migrations.length) return;
    if (version === 0 && existsSync(join(home, DATABASE))) throw notMigrated(home);
    await takeYourTime(trx);
    if (version > 0) await saveAsSqlite(db, join(home, `beckon.v${version}.db`), undefined, migrations);
    await applyMigrations(trx, migrations);
  }
  try {
    if ((await readVersion(db)) < migrations.length) await db.transaction().execute(upgrade);
  } finally {
    await db.destroy();
  }
  noteMoved(home);
  return openPostgres(postgres);
}
