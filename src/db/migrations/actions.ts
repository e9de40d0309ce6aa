import type { Kysely } from 'kysely';

export type ActionTables = Record<never, never>;

export async function createActions(_db: Kysely<unknown>): Promise<void> {}
