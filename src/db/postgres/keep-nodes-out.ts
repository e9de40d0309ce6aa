import { sql } from 'kysely';
import { SetupError } from '../../protocol/setup-error.ts';
import type { Database } from '../schema.ts';
import { LOCKS } from './locks.ts';

/** Fails if a node is running on the database, and lets none start until the transaction ends. */
export async function keepNodesOut(trx: Database, inOrderTo: string): Promise<void> {
  const { rows } = await sql.raw(`select 1 where pg_try_advisory_xact_lock(${LOCKS.nodes})`).execute(trx);
  if (rows.length === 0) throw new SetupError(`Beckon is running on this database. Stop every node to ${inOrderTo}.`);
}
