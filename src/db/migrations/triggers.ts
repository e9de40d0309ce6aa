import type { Kysely } from 'kysely';

export type TriggerTables = Record<never, never>;

export async function createTriggers(_db: Kysely<unknown>): Promise<void> {}
