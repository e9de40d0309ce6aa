import type { Kysely } from 'kysely';

export type SupportTables = Record<never, never>;

export async function createSupport(_db: Kysely<unknown>): Promise<void> {}
