import type { ColumnDefinitionBuilder, CreateTableBuilder, Generated, Kysely } from 'kysely';

/** The columns of anything that the dashboard lists. `seq` orders its pages. */
export interface Listed {
  seq: Generated<number>;
  id: string;
  created_at: string;
}

export const notNull = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/** For a column that holds a bot's id: the row goes when the bot does. */
export const ofBot = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('bots.id').onDelete('cascade');

export function listedTable({ schema }: Kysely<unknown>, name: string): CreateTableBuilder<string, string> {
  return schema
    .createTable(name)
    .addColumn('seq', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('id', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'text', notNull);
}
