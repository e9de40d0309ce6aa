import { type Kysely, sql } from 'kysely';
import type { Database } from '../db/schema.ts';

/**
 * All that search knows of SQLite. FTS5 only lists the entries that hold a term; ranking is done elsewhere. Each term
 * is indexed behind its collection's id, so that one collection's size never slows another's queries.
 */
export async function createFullText(db: Kysely<unknown>): Promise<void> {
  const termsOf = (row: string): string =>
    `${row}.collection || '_' || replace(${row}.terms, ' ', ' ' || ${row}.collection || '_')`;
  const count = (row: string, sign: string): string =>
    `update search_collections set entries = entries ${sign} 1, terms = terms ${sign} ${row}.length
      where id = ${row}.collection`;
  for (const statement of [
    `create virtual table search_index
      using fts5(terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_+#'")`,
    `insert into search_index (search_index, rank) values ('secure-delete', 1)`,
    `create trigger search_entry_added after insert on search_entries begin
      insert into search_index (rowid, terms) values (new.id, ${termsOf('new')});
      ${count('new', '+')};
    end`,
    `create trigger search_entry_removed after delete on search_entries begin
      insert into search_index (search_index, rowid, terms) values ('delete', old.id, ${termsOf('old')});
      ${count('old', '-')};
    end`,
  ]) {
    await sql.raw(statement).execute(db);
  }
}

/** For each term, the ids of the newest entries that hold it, newest first. */
export async function entriesWith(
  db: Database,
  collection: number,
  terms: string[],
  most: number,
): Promise<number[][]> {
  const phrases = JSON.stringify(terms.map((term) => `"${collection}_${term}"`));
  const { rows } = await sql<{ ids: string }>`select (
      select json_group_array(rowid) from (
        select rowid from search_index where search_index match phrase.value order by rowid desc limit ${most}
      )
    ) as ids from json_each(${phrases}) as phrase`.execute(db);
  return rows.map(({ ids }) => JSON.parse(ids));
}
