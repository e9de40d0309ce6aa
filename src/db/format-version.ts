import { type Kysely, sql } from 'kysely';
import { SetupError } from '../protocol/setup-error.ts';
import { isPostgres } from './is-postgres.ts';
import type { Database, Migration } from './schema.ts';

/** How many migrations the database has had. */
export async function formatVersion(db: Database): Promise<number> {
  const first = async (query: string): Promise<unknown> =>
    Object.values((await sql.raw<object>(query).execute(db)).rows[0] ?? {})[0];
  if (!isPostgres(db)) return Number(await first('pragma user_version'));
  const known = await first(`select 1 from pg_tables where schemaname = 'beckon' and tablename = 'beckon_format'`);
  return known ? Number(await first('select version from beckon_format')) : 0;
}

export function refuseNewer(name: string, version: number, migrations: Migration[]): void {
  if (version <= migrations.length) return;
  throw new SetupError(`${name} was written by a newer Beckon, and has not been changed. Update Beckon to open it.`);
}

/** Runs, in the caller's transaction, those of `migrations` that the database has not had. */
export async function applyMigrations(trx: Database, migrations: Migration[]): Promise<void> {
  const version = await formatVersion(trx);
  if (version >= migrations.length) return;
  if (isPostgres(trx)) await sql`create schema if not exists beckon`.execute(trx);
  for (const migrate of migrations.slice(version)) await migrate(trx as unknown as Kysely<unknown>);
  const record = isPostgres(trx)
    ? `drop table if exists beckon_format; create table beckon_format as select ${migrations.length} as version`
    : `pragma user_version = ${migrations.length}`;
  await sql.raw(record).execute(trx);
}
