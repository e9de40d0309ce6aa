import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { saveAsSqlite } from '../copy/save-as-sqlite.ts';
import { applyMigrations, formatVersion, refuseNewer } from '../format-version.ts';
import { DATABASE, noteMoved, notMigrated } from '../place.ts';
import type { Database, Migration } from '../schema.ts';
import { keepNodesOut } from './keep-nodes-out.ts';
import { openPostgres } from './open-postgres.ts';
import { postgresAt } from './postgres-at.ts';

/** Of nodes that start together, one makes the copy and migrates, and the others then find nothing to do. */
export async function openShared(home: string, url: string, migrations: Migration[]): Promise<Database> {
  const postgres = postgresAt(url, { patient: true });
  const db = await openPostgres(postgres);
  async function readVersion(from: Database): Promise<number> {
    const version = await formatVersion(from);
    refuseNewer(`The database ${postgres.address}`, version, migrations);
    return version;
  }
  async function upgrade(trx: Database): Promise<void> {
    const version = await readVersion(trx);
    if (version === migrations.length) return;
    if (version === 0 && existsSync(join(home, DATABASE))) throw notMigrated(home);
    await keepNodesOut(trx, 'bring its format up to date');
    if (version > 0) await saveAsSqlite(db, join(home, `beckon.v${version}.db`), undefined, migrations);
    await applyMigrations(trx, migrations);
  }
  try {
    if ((await readVersion(db)) < migrations.length) await db.transaction().execute(upgrade);
  } finally {
    await db.destroy();
  }
  noteMoved(home);
  return openPostgres(postgresAt(url));
}
