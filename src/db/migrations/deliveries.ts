import type { Kysely } from 'kysely';

export type DeliveryTables = Record<never, never>;

export async function createDeliveries(_db: Kysely<unknown>): Promise<void> {}
