import type { Database } from '../db/schema.ts';

const SLICE = 100;

/** Deletes a slice of the finished deliveries that were made before this time, and resolves to how many. */
export async function pruneDeliveries(trx: Database, before: string): Promise<number> {
  const oldest = trx
    .selectFrom('deliveries')
    .select('seq')
    .where('status', '!=', 'pending')
    .orderBy('seq')
    .limit(SLICE);
  const expired = trx.deleteFrom('deliveries').where('seq', 'in', oldest).where('created_at', '<', before);
  return Number((await expired.executeTakeFirst()).numDeletedRows);
}
