import Sqlite from 'better-sqlite3';
import { Kysely, sql } from 'kysely';
import { SetupError } from '../../protocol/setup-error.ts';
import { applyMigrations } from '../format-version.ts';
import { LOCKS } from '../postgres/locks.ts';
import { takeYourTime } from '../postgres/take-your-time.ts';
import { type Database, MIGRATIONS, type Tables } from '../schema.ts';
import { sqliteDialect } from '../sqlite-dialect.ts';
import { copyData, type OnProgress } from './copy-data.ts';

/**
 * Puts a SQLite file's data in place of all that Beckon has in PostgreSQL, in one transaction, and only reads the file.
 * `first` runs in that transaction, once it is certain that no node is running or can start.
 */
export async function loadFromSqlite(
  postgres: Database,
  path: string,
  progress: OnProgress,
  first: (trx: Database) => Promise<void>,
): Promise<Record<string, number>> {
  const file = new Kysely<Tables>({ dialect: sqliteDialect(new Sqlite(path, { readonly: true })) });
  async function load(from: Database, to: Database): Promise<Record<string, number>> {
    const { rows } = await sql.raw(`select 1 where pg_try_advisory_xact_lock(${LOCKS.nodes})`).execute(to);
    if (rows.length === 0) throw new SetupError('Beckon is running on this database. Stop every node first.');
    await takeYourTime(to);
    await first(to);
    await sql`drop schema if exists beckon cascade`.execute(to);
    const copied = await copyData(from, to, MIGRATIONS, progress);
    await applyMigrations(to, MIGRATIONS);
    for (const table of [...Object.keys(copied), 'search_index']) await sql`analyze ${sql.table(table)}`.execute(to);
    return copied;
  }
  return file
    .transaction()
    .setAccessMode('read only')
    .execute((from) => postgres.transaction().execute((to) => load(from, to)))
    .finally(() => file.destroy());
}
