import type { Kysely } from 'kysely';
import { type ChatTables, createChats } from './migrations/chats.ts';

export type Tables = ChatTables;
export type Database = Kysely<Tables>;

export type Migration = (db: Kysely<unknown>) => Promise<void>;

/** A database's format version is how many of these it has had. Once released, an entry never changes or moves. */
export const MIGRATIONS: Migration[] = [createChats];
