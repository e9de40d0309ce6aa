import { sql } from 'kysely';
import type { Database } from '../db/schema.ts';

/**
 * For each group of terms, the ids of the newest entries that hold all of them. This is search's one SQLite-only lookup:
 * the full-text index only lists entries, and they are ranked elsewhere.
 */
export async function entriesWith(
  db: Database,
  collection: number,
  groups: string[][],
  most: number,
): Promise<number[][]> {
  const queries = JSON.stringify(groups.map((terms) => terms.map((term) => `"${collection}_${term}"`).join(' ')));
  const { rows } = await sql<{ ids: string }>`select (
      select json_group_array(rowid) from (
        select rowid from search_index where search_index match wanted.value order by rowid desc limit ${most}
      )
    ) as ids from json_each(${queries}) as wanted`.execute(db);
  return rows.map(({ ids }) => JSON.parse(ids));
}
