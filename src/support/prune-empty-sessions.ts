import type { Database } from '../db/schema.ts';

export const EMPTY_KEPT_MS = 7 * 24 * 3600_000;
const BATCH = 200;
const REST_MS = 3600_000;

/** Anyone can open conversations, so those in which nothing was ever said go. Resolves to the time to look again. */
export async function pruneEmptySessions(trx: Database): Promise<number | undefined> {
  const empty = trx.selectFrom('visitor_sessions').select('id').where('last_seq', '=', 0);
  const old = empty.where('created_at', '<', new Date(Date.now() - EMPTY_KEPT_MS).toISOString()).limit(BATCH);
  const { numDeletedRows } = await trx.deleteFrom('visitor_sessions').where('id', 'in', old).executeTakeFirst();
  if (numDeletedRows >= BATCH) return Date.now();
  return (await empty.limit(1).executeTakeFirst()) && Date.now() + REST_MS;
}
