import { type SelectQueryBuilder, sql } from 'kysely';
import type { PageQuery } from '../protocol/page.ts';

/** One page of a query, newest first. The table's `seq` column gives the order, and must be among those selected. */
export async function pageOf<DB, Table extends keyof DB, Row extends { seq: number }, Item>(
  query: SelectQueryBuilder<DB, Table, Row>,
  { limit, cursor }: PageQuery,
  toItem: (row: Row) => Item,
): Promise<{ items: Item[]; next_cursor: string | null }> {
  const older = cursor ? query.where(sql.ref('seq'), '<', Number(cursor)) : query;
  const rows = await older
    .orderBy(sql.ref('seq'), 'desc')
    .limit(limit + 1)
    .execute();
  const next_cursor = rows.length > limit ? String(rows[limit - 1]?.seq) : null;
  return { items: rows.slice(0, limit).map(toItem), next_cursor };
}
