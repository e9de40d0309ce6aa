import { sql } from 'kysely';
import type { Database } from '../schema.ts';

export interface Table {
  name: string;
  /** The column that numbers its rows, if a number is never given out twice. */
  counter: string | null;
}

/** It tells which nodes are running just now. */
const LEFT_OUT = ['nodes'];

/** The tables that hold data in a SQLite database, each after those that it refers to. */
export async function listTables(sqlite: Database): Promise<Table[]> {
  const { rows } = await sql<Table & { parents: string }>`
    select name,
      (select name from pragma_table_info(listed.name) where pk and sql like '%autoincrement%') as counter,
      (select json_group_array("table") from pragma_foreign_key_list(listed.name)) as parents
    from pragma_table_list as listed join sqlite_schema using (name)
    where listed.type = 'table' and name not like 'sqlite%'
    order by name`.execute(sqlite);
  const waiting = new Map(rows.filter(({ name }) => !LEFT_OUT.includes(name)).map((row) => [row.name, row]));
  function* withParents(name: string): Iterable<Table> {
    const table = waiting.get(name);
    if (!table) return;
    waiting.delete(name);
    for (const parent of JSON.parse(table.parents)) yield* withParents(parent);
    yield table;
  }
  return [...waiting.keys()].flatMap((name) => [...withParents(name)]);
}
