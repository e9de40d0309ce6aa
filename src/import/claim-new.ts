import type { Database, Tables } from '../db/schema.ts';

/** Notes that these have been dealt with, and returns those for which that is news. */
export async function claimNew(trx: Database, kind: Tables['imported']['kind'], ids: string[]): Promise<Set<string>> {
  if (!ids.length) return new Set();
  const rows = await trx
    .insertInto('imported')
    .values(ids.map((source_id) => ({ kind, source_id })))
    .onConflict((conflict) => conflict.doNothing())
    .returning('source_id')
    .execute();
  return new Set(rows.map(({ source_id }) => source_id));
}
