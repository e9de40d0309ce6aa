import { sql } from 'kysely';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';

const PAGES_A_STEP = 64;

const command = (trx: Database, name: string, value: number): Promise<unknown> =>
  sql`insert into search_index (search_index, rank) values (${name}, ${sql.lit(value)})`.execute(trx);

/** Entries that `work` deletes are no longer found, but their terms stay in SQLite's index until `rewriteIndex`. */
export async function leavingTerms<Result>(trx: Database, work: () => Promise<Result>): Promise<Result> {
  await command(trx, 'secure-delete', 0);
  const result = await work();
  await command(trx, 'secure-delete', 1);
  return result;
}

/** Adds a segment that holds nothing but the deletion of so many terms. */
function pad(trx: Database, count: number): Promise<unknown> {
  const terms = Array.from({ length: count }, (_, at) => at).join(' ');
  return leavingTerms(trx, async () => {
    await sql`insert into search_index (rowid, terms) values (0, ${terms})`.execute(trx);
    await sql`insert into search_index (search_index, rowid, terms) values ('delete', 0, ${terms})`.execute(trx);
  });
}

/** Goes on with a merge, and says whether there may be more to do. */
async function mergeSome(trx: Database): Promise<boolean> {
  const changes = async (): Promise<number> =>
    (await sql<{ count: number }>`select total_changes() as count`.execute(trx)).rows[0]?.count ?? 0;
  const before = await changes();
  await command(trx, 'merge', PAGES_A_STEP);
  return (await changes()) - before >= PAGES_A_STEP;
}

/**
 * Merges the whole full-text index in steps, which drops the terms of deleted entries. FTS5 keeps them if all its
 * segments are on one level. So the first pass leaves one of several pages, and the second puts a smaller one below it.
 */
export async function rewriteIndex(commit: Commit): Promise<void> {
  for (const padding of [1000, 1]) {
    await commit(async (trx) => {
      await pad(trx, padding);
      await command(trx, 'merge', -1);
    });
    while (await commit(mergeSome));
  }
}
