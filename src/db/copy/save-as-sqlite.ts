import { rmSync } from 'node:fs';
import { Kysely } from 'kysely';
import { openSqlite } from '../open-sqlite.ts';
import { type Database, MIGRATIONS, type Tables } from '../schema.ts';
import { sqliteDialect } from '../sqlite-dialect.ts';
import { copyData, type OnProgress } from './copy-data.ts';

/** Writes a PostgreSQL database, as it is at one moment, to a SQLite file. It holds up no running node. */
export async function saveAsSqlite(
  postgres: Database,
  path: string,
  progress: OnProgress = () => {},
  migrations = MIGRATIONS,
): Promise<void> {
  for (const old of [path, `${path}-journal`]) rmSync(old, { force: true });
  const file = new Kysely<Tables>({ dialect: sqliteDialect(openSqlite(path, 0)) });
  await postgres
    .transaction()
    .setAccessMode('read only')
    .execute((from) => file.transaction().execute((to) => copyData(from, to, migrations, progress)))
    .finally(() => file.destroy());
}
