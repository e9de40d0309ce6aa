import Sqlite from 'better-sqlite3';
import { Kysely, sql } from 'kysely';
import { applyMigrations } from '../format-version.ts';
import { keepNodesOut } from '../postgres/keep-nodes-out.ts';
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
    await keepNodesOut(to, 'replace its data');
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
