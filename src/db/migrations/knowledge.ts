import type { Kysely } from 'kysely';

export type KnowledgeTables = Record<never, never>;

export async function createKnowledge(_db: Kysely<unknown>): Promise<void> {}
