import { sql } from 'kysely';
import type { Database } from '../schema.ts';

/** Lets a transaction wait while a whole database is copied elsewhere. */
export async function takeYourTime(trx: Database): Promise<void> {
  await sql`set local idle_in_transaction_session_timeout = '1h'; set local statement_timeout = 0`.execute(trx);
}
