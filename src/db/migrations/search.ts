import { type Generated, type Kysely, sql } from 'kysely';
import { isPostgres } from '../is-postgres.ts';
import { notNull } from './listed-table.ts';

export interface SearchTables {
  /** `entries` and `terms` are running totals. */
  search_collections: {
    id: Generated<number>;
    name: string;
    /** With no `bot_id`, 1 means that its bot has been deleted. */
    of_bot: Generated<number>;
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
  /** Entries that have no vector yet. */
  search_backlog: { entry: number };
}

/**
 * SQLite's own part, which only search/full-text.ts and rewrite-index.ts use. Each term is indexed behind its collection's id, so that one
 * collection's size never slows another's queries. Triggers keep it in step, so that a cascade erases terms too.
 */
async function createFullText(db: Kysely<unknown>): Promise<void> {
  const termsOf = (row: string): string =>
    `${row}.collection || '_' || replace(${row}.terms, ' ', ' ' || ${row}.collection || '_')`;
  const count = (row: string, sign: string): string =>
    `update search_collections set entries = entries ${sign} 1, terms = terms ${sign} ${row}.length
      where id = ${row}.collection`;
  for (const statement of [
    `create virtual table search_index
      using fts5(terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_+#'")`,
    `insert into search_index (search_index, rank) values ('secure-delete', 1)`,
    // Erasing a term rewrites its page, so small pages halve the cost.
    `insert into search_index (search_index, rank) values ('pgsz', 1000)`,
    // So that a stepwise merge never stops while one is unfinished.
    `insert into search_index (search_index, rank) values ('usermerge', 2)`,
    `create trigger search_entry_added after insert on search_entries begin
      insert into search_index (rowid, terms) values (new.id, ${termsOf('new')});
      ${count('new', '+')};
    end`,
    `create trigger search_entry_removed after delete on search_entries begin
      insert into search_index (search_index, rowid, terms) values ('delete', old.id, ${termsOf('old')});
      ${count('old', '-')};
    end`,
    // A larger one would hold the thread too long, and is left to search/sweep-orphans.ts.
    `create trigger search_bot_deleted after update of bot_id on search_collections
      when new.bot_id is null and new.entries <= 100 begin
      delete from search_collections where id = new.id;
    end`,
  ]) {
    await sql.raw(statement).execute(db);
  }
}

/**
 * PostgreSQL's own part: a row for each term of each entry. Unlike a GIN index, it gives a term's newest entries without
 * reading all of them. Its triggers keep to indexes, since their plans may have been made while the tables were empty.
 */
async function createTermTable(db: Kysely<unknown>): Promise<void> {
  const terms = `select distinct collection, unnest(string_to_array(terms, ' ')) as term, id as entry from changed`;
  const trigger = (name: string, event: string, rows: string, change: string, sign: string): string => `
    create function ${name}() returns trigger language plpgsql set enable_seqscan = off as $$
      declare posting record;
    begin
      ${change};
      update search_collections set entries = entries ${sign} sums.count, terms = terms ${sign} sums.sum
        from (select collection, count(*), sum(length) from changed group by collection) as sums where id = collection;
      return null;
    end $$;
    create trigger ${name} after ${event} on search_entries referencing ${rows} table as changed execute function ${name}()`;
  const removeEach = `for posting in ${terms} loop
    delete from search_index where (collection, term, entry) = (posting.collection, posting.term, posting.entry);
  end loop`;
  for (const statement of [
    `create table search_index (collection bigint, term text collate "C", entry bigint, primary key (collection, term, entry))`,
    trigger('search_entry_added', 'insert', 'new', `insert into search_index ${terms}`, '+'),
    trigger('search_entry_removed', 'delete', 'old', removeEach, '-'),
    `create function search_bot_deleted() returns trigger language plpgsql as $$ begin
      delete from search_collections where id = new.id;
      return null;
    end $$;
    create trigger search_bot_deleted after update of bot_id on search_collections for each row
      when (new.bot_id is null and new.entries <= 100) execute function search_bot_deleted()`,
  ]) {
    await sql.raw(statement).execute(db);
  }
}

export async function createSearch(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const table = (name: string) =>
    schema.createTable(name).addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement());
  await table('search_collections')
    .addColumn('name', 'text', (column) => column.notNull().unique())
    .addColumn('bot_id', 'text', (column) => column.references('bots.id').onDelete('set null'))
    .addColumn('of_bot', 'integer', (column) => column.notNull().defaultTo(0))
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
    // A key may hold an address, which is too long for PostgreSQL's indexes.
    .expression(sql`collection, source, substr(key, 1, 24)`)
    .execute();
  await table('search_vectors')
    .addColumn('entry', 'integer', (column) =>
      column.notNull().unique().references('search_entries.id').onDelete('cascade'),
    )
    .addColumn('collection', 'integer', notNull)
    .addColumn('vector', 'blob', notNull)
    .execute();
  await schema.createIndex('search_vectors_in_order').on('search_vectors').columns(['collection', 'id']).execute();
  await schema
    .createTable('search_backlog')
    .addColumn('entry', 'integer', (column) => column.primaryKey().references('search_entries.id').onDelete('cascade'))
    .execute();
  await (isPostgres(db) ? createTermTable(db) : createFullText(db));
}
