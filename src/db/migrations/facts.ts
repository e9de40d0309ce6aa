import type { Kysely } from 'kysely';

export type FactTables = Record<never, never>;

export async function createFacts(_db: Kysely<unknown>): Promise<void> {}
