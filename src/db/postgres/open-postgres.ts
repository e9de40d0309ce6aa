import { Kysely, sql } from 'kysely';
import pg from 'pg';
import { SetupError } from '../../protocol/setup-error.ts';
import type { Database, Tables } from '../schema.ts';
import type { Postgres } from './postgres-at.ts';
import { postgresDialect } from './postgres-dialect.ts';

/** Connects, and checks that the database can hold any text. It changes nothing. */
export async function openPostgres({ config, address }: Postgres): Promise<Database> {
  const db = new Kysely<Tables>({ dialect: postgresDialect(config) });
  try {
    const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(db);
    if (rows[0]?.server_encoding !== 'UTF8') throw new Error('its encoding is not UTF8');
    return db;
  } catch (error) {
    await db.destroy();
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    // A pooler may quote what it was sent.
    const { password } = new pg.Client(config);
    const why = password ? message.replaceAll(password, '[hidden]') : message;
    throw new SetupError(`Cannot use the PostgreSQL database ${address}: ${why || code}. Check BECKON_DATABASE_URL.`);
  }
}
