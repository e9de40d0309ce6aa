import type { Kysely } from 'kysely';

export type RecallTables = Record<never, never>;

export async function createRecall(_db: Kysely<unknown>): Promise<void> {}
