import type { Generated, Kysely } from 'kysely';
import { createFullText } from '../../search/full-text.ts';
import { notNull } from './listed-table.ts';

export interface SearchTables {
  /** `entries` and `terms` are running totals. */
  search_collections: {
    id: Generated<number>;
    name: string;
    bot_id: string | null;
    entries: Generated<number>;
    terms: Generated<number>;
  };
  /** A row is never changed, and its id is never reused. `terms` is the text as the full-text index takes it. */
  search_entries: {
    id: Generated<number>;
    collection: number;
    source: string;
    key: string;
    text: string;
    terms: string;
    length: number;
  };
  /** `id` gives the order in which they were made. */
  search_vectors: { id: Generated<number>; entry: number; collection: number; vector: Uint8Array };
}

export async function createSearch(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const table = (name: string) =>
    schema.createTable(name).addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement());
  await table('search_collections')
    .addColumn('name', 'text', (column) => column.notNull().unique())
    .addColumn('bot_id', 'text', (column) => column.references('bots.id').onDelete('cascade'))
    .addColumn('entries', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('terms', 'bigint', (column) => column.notNull().defaultTo(0))
    .execute();
  await table('search_entries')
    .addColumn('collection', 'integer', (column) =>
      column.notNull().references('search_collections.id').onDelete('cascade'),
    )
    .addColumn('source', 'text', notNull)
    .addColumn('key', 'text', notNull)
    .addColumn('length', 'integer', notNull)
    .addColumn('terms', 'text', notNull)
    .addColumn('text', 'text', notNull)
    .execute();
  await schema
    .createIndex('search_entries_by_source')
    .on('search_entries')
    .columns(['collection', 'source', 'key'])
    .execute();
  await table('search_vectors')
    .addColumn('entry', 'integer', (column) =>
      column.notNull().unique().references('search_entries.id').onDelete('cascade'),
    )
    .addColumn('collection', 'integer', notNull)
    .addColumn('vector', 'blob', notNull)
    .execute();
  await schema.createIndex('search_vectors_in_order').on('search_vectors').columns(['collection', 'id']).execute();
  await createFullText(db);
}
