import type { Kysely } from 'kysely';

export type SearchTables = Record<never, never>;

export async function createSearch(_db: Kysely<unknown>): Promise<void> {}
