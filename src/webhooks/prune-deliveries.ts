import type { Database } from '../db/schema.ts';

export const KEPT_MS = 30 * 24 * 3600_000;
const BATCH = 100;
const REST_MS = 3600_000;

/** Deletes some of the finished deliveries that are too old to keep, and resolves to the time when there will be more. */
export async function pruneDeliveries(trx: Database): Promise<number | undefined> {
  const oldest = await trx
    .selectFrom('deliveries')
    .select(['seq', 'created_at'])
    .where('status', '!=', 'pending')
    .orderBy('seq')
    .limit(BATCH)
    .execute();
  const expiries = oldest.map(({ seq, created_at }) => ({ seq, at: Date.parse(created_at) + KEPT_MS }));
  const expired = expiries.filter(({ at }) => at <= Date.now()).map(({ seq }) => seq);
  await trx.deleteFrom('deliveries').where('seq', 'in', expired).execute();
  if (expired.length === BATCH) return Date.now();
  const next = expiries[expired.length];
  return next && next.at + REST_MS;
}
