import { type RawBuilder, sql } from 'kysely';
import { isPostgres } from '../db/is-postgres.ts';
import type { Database } from '../db/schema.ts';

/** A row for each group, with its entries' ids as a JSON list. */
type Lookup = (collection: number, groups: string[][], most: number) => RawBuilder<{ ids: string }>;

const inSqlite: Lookup = (collection, groups, most) => {
  const queries = JSON.stringify(groups.map((terms) => terms.map((term) => `"${collection}_${term}"`).join(' ')));
  return sql`select (
      select json_group_array(rowid) from (
        select rowid from search_index where search_index match wanted.value order by rowid desc limit ${most}
      )
    ) as ids from json_each(${queries}) as wanted`;
};

/** The others are looked up for each entry of a group's first term, which leaves the planner no slower choice. */
const inPostgres: Lookup = (collection, groups, most) => sql`
  select array_to_json(array(
    select entry from search_index as first
    where collection = ${collection} and term = wanted.terms ->> 0 and (
      jsonb_array_length(wanted.terms) = 1 or not exists (
        select from jsonb_array_elements_text(wanted.terms - 0) as other where (
          select entry from search_index where (collection, term, entry) = (${collection}, other.value, first.entry)
        ) is null
      )
    )
    order by entry desc limit ${most}
  ))::text as ids
  from jsonb_array_elements(${JSON.stringify(groups)}) with ordinality as wanted(terms, place) order by place`;

/**
 * For each group of terms, the ids of the newest entries that hold all of them. This is search's one lookup with a form
 * for each database: the full-text index only lists entries, and they are ranked elsewhere.
 */
export async function entriesWith(
  db: Database,
  collection: number,
  groups: string[][],
  most: number,
): Promise<number[][]> {
  const { rows } = await (isPostgres(db) ? inPostgres : inSqlite)(collection, groups, most).execute(db);
  return rows.map(({ ids }) => JSON.parse(ids));
}
