import { sql } from 'kysely';
import { isPostgres } from '../is-postgres.ts';
import type { Database } from '../schema.ts';

/** Has a table go on numbering where it was, which may be past its last row: deleted rows' numbers stay used. */
export async function copyCounter(from: Database, to: Database, table: string, column: string): Promise<void> {
  const sequence = sql`pg_get_serial_sequence(${table}, ${column})`;
  const read = isPostgres(from)
    ? sql<{ seq: number | null }>`select pg_sequence_last_value(${sequence}) as seq`
    : sql<{ seq: number }>`select seq from sqlite_sequence where name = ${table}`;
  const last = (await read.execute(from)).rows[0]?.seq;
  if (!last) return;
  const writes = isPostgres(to)
    ? [sql`select setval(${sequence}, ${last})`]
    : [
        sql`delete from sqlite_sequence where name = ${table}`,
        sql`insert into sqlite_sequence values (${table}, cast(${last} as integer))`,
      ];
  for (const write of writes) await write.execute(to);
}
