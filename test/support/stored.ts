import { join } from 'node:path';
import { CompiledQuery, Kysely } from 'kysely';
import { onTestFinished } from 'vitest';
import { openSqlite } from '../../src/db/open-sqlite.ts';
import { openStorage } from '../../src/db/open-storage.ts';
import { openPostgres } from '../../src/db/postgres/open-postgres.ts';
import { postgresAt } from '../../src/db/postgres/postgres-at.ts';
import { sqliteDialect } from '../../src/db/sqlite-dialect.ts';
import { scratchFolder } from './folders.ts';
import { databaseOf, dropDatabaseOf } from './postgres.ts';

/** An empty home and, in a run on PostgreSQL, an empty database. Both go when the current test ends. */
export function placeForTest() {
  const home = scratchFolder();
  onTestFinished(() => dropDatabaseOf(home));
  return { home, databaseUrl: databaseOf(home) };
}

/** One that is closed when the current test ends. Open the same place twice for two nodes. */
export async function storageForTest(place = placeForTest()) {
  const storage = await openStorage(place);
  onTestFinished(storage.close);
  return storage;
}

/** Lends a Beckon's database to `work`, behind the server's back. */
export async function withStored({ home, databaseUrl }, work) {
  const db = databaseUrl
    ? await openPostgres(postgresAt(databaseUrl))
    : new Kysely({ dialect: sqliteDialect(openSqlite(join(home, 'beckon.db'), 30_000)) });
  try {
    return await work(db);
  } finally {
    await db.destroy();
  }
}

/** The rows of one statement, which has a `?` for each parameter. */
export async function queryStored(beckon, statement, ...parameters) {
  let count = 0;
  const text = beckon.databaseUrl ? statement.replaceAll('?', () => `$${++count}`) : statement;
  return (await withStored(beckon, (db) => db.executeQuery(CompiledQuery.raw(text, parameters)))).rows;
}

/** How many rows there are in a table, which a `where` may follow. */
export const countStored = async (beckon, rows) =>
  (await queryStored(beckon, `select count(*) as count from ${rows}`))[0].count;

/** Makes a queue's waiting jobs due now. */
export async function hurryJobs(beckon, queue) {
  await queryStored(beckon, 'update jobs set due_at = 0 where queue = ? and lease is null', queue);
  if (beckon.databaseUrl)
    await queryStored(beckon, "update pgboss.job set start_after = 'epoch' where name = ?", queue);
}
