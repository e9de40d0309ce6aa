import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { isPostgres } from './is-postgres.ts';
import type { Database } from './schema.ts';

const TRIES = 100;
const RETRY_MS = 50;

/** False while a reader, such as a backup, needs the journal. SQLite's own wait for it would hold the main thread. */
function emptyJournal(db: Database): Promise<boolean> {
  return db.connection().execute(async (alone) => {
    const { rows: before } = await sql<{ timeout: number }>`PRAGMA busy_timeout`.execute(alone);
    await sql`PRAGMA busy_timeout = 0`.execute(alone);
    try {
      return !(await sql<{ busy: number }>`PRAGMA wal_checkpoint(TRUNCATE)`.execute(alone)).rows[0]?.busy;
    } finally {
      await sql`PRAGMA busy_timeout = ${sql.lit(before[0]?.timeout)}`.execute(alone);
    }
  });
}

/** Deleted rows are overwritten in the database file, but their earlier bytes stay in its journal until this runs. */
export async function eraseDeleted(db: Database): Promise<void> {
  if (isPostgres(db)) return;
  for (let tries = 1; !(await emptyJournal(db)) && tries < TRIES; tries++) await sleep(RETRY_MS);
}
