import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { SetupError } from '../protocol/setup-error.ts';
import { applyMigrations, formatVersion, refuseNewer } from './format-version.ts';
import { openSqlite } from './open-sqlite.ts';
import { DATABASE } from './place.ts';
import { type Database, MIGRATIONS, type Migration, type Tables } from './schema.ts';
import { sqliteDialect } from './sqlite-dialect.ts';

/** Opens the home's SQLite database and brings its format up to date, after saving a copy of the older one. */
export async function openDatabase(home: string, migrations: Migration[] = MIGRATIONS): Promise<Database> {
  const path = join(home, DATABASE);
  const sqlite = openSqlite(path, 5000);
  const db = new Kysely<Tables>({ dialect: sqliteDialect(sqlite) });
  try {
    const version = await formatVersion(db);
    refuseNewer(path, version, migrations);
    // Without `fullfsync`, macOS leaves a commit in the drive's cache.
    sqlite.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
    );
    // Otherwise each large insert keeps its undo log in a file, which is slow and leaves private bytes outside the home.
    sqlite.pragma('temp_store = MEMORY');
    if (version === migrations.length) return db;
    if (version > 0) {
      const copy = join(home, `beckon.v${version}.db`);
      rmSync(copy, { force: true });
      sqlite.prepare('VACUUM INTO ?').run(copy);
      chmodSync(copy, 0o600);
    }
    await db.transaction().execute((trx) => applyMigrations(trx, migrations));
    return db;
  } catch (error) {
    sqlite.close();
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test((error as { code?: string }).code ?? '')) throw error;
    throw new SetupError(`${path} is damaged, and has not been changed. Restore it from a backup, or move it away.`);
  }
}
