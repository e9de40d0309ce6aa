import { sql } from 'kysely';
import { isPostgres } from '../is-postgres.ts';
import type { Database } from '../schema.ts';

export type Row = Record<string, unknown>;

/** A row may be a megabyte long. */
const FETCHED = 100;

/** Every row of a table, without holding many. It must be read to its end, inside a transaction. */
export async function* rowsOf(trx: Database, table: string): AsyncIterable<Row> {
  if (!isPostgres(trx)) return yield* trx.selectFrom(sql.table(table).as('copied')).selectAll().stream();
  await sql`declare copied no scroll cursor for select * from ${sql.table(table)}`.execute(trx);
  for (;;) {
    const { rows } = await sql<Row>`fetch ${sql.lit(FETCHED)} from copied`.execute(trx);
    yield* rows;
    if (rows.length < FETCHED) break;
  }
  await sql`close copied`.execute(trx);
}
