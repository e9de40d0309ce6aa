import { sql } from 'kysely';
import type { Database } from './schema.ts';

/** Deleted rows are overwritten in the database file, but their earlier bytes stay in its journal until this runs. */
export async function eraseDeleted(db: Database): Promise<void> {
  await sql`PRAGMA wal_checkpoint(TRUNCATE)`.execute(db);
}
