import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CompiledQuery, Kysely } from 'kysely';
import { onTestFinished, test } from 'vitest';
import { openSqlite } from '../../src/db/open-sqlite.ts';
import { openStorage } from '../../src/db/open-storage.ts';
import { openPostgres } from '../../src/db/postgres/open-postgres.ts';
import { postgresAt } from '../../src/db/postgres/postgres-at.ts';
import { sqliteDialect } from '../../src/db/sqlite-dialect.ts';
import { scratchFolder } from './folders.ts';
import { databaseOf, dropDatabaseOf, onPostgres } from './postgres.ts';

/** For a slow test that would learn nothing from a second database. */
export const testOnce = onPostgres ? () => {} : test;

/** For a test of what only several nodes can do, in a file that runs on both databases. */
export const testOnPostgres = onPostgres ? test : () => {};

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

/** Whether a word is anywhere in the home's files or, on PostgreSQL, in a row of any table. */
export async function isStored(beckon, word) {
  const files = readdirSync(beckon.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  if (files.some(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(word))) return true;
  if (!beckon.databaseUrl) return false;
  const tables = await queryStored(beckon, "select tablename from pg_tables where schemaname = 'beckon'");
  const rows = tables.map(({ tablename }) => `select whole::text from ${tablename} as whole`).join(' union all ');
  const pattern = `${word}|${Buffer.from(word).toString('hex')}`;
  return (await queryStored(beckon, `select 1 from (${rows}) as stored where whole ~ ? limit 1`, pattern)).length > 0;
}
