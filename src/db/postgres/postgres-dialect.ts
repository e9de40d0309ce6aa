import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  type QueryResult,
} from 'kysely';
import pg from 'pg';
import { StorageUnavailableError } from '../storage-unavailable.ts';
import { LOCKS } from './locks.ts';
import { PortableCompiler } from './portable-compiler.ts';
import { sqliteTypes, toParameter } from './values.ts';

/** Lost connection, read-only standby, idle timeout, refused login, no such database, resources, lock, shutdown, disk. */
const UNAVAILABLE = /^(08|25006|25P03|28|3D|53|55P03|57|58)/;
const WRITES = new Set(['InsertQueryNode', 'UpdateQueryNode', 'DeleteQueryNode']);
const BEGIN_WRITE = `begin isolation level read committed; select pg_advisory_xact_lock(${LOCKS.write})`;
const BEGIN_SNAPSHOT = 'begin isolation level repeatable read read only';

interface Connection extends DatabaseConnection {
  begin(statement: string): Promise<void>;
  end(statement: 'commit' | 'rollback'): Promise<void>;
}

/** A pool's connection is taken for one statement or one transaction, and is closed if that leaves it in doubt. */
function connectionOn(readers: pg.Pool, writer: pg.Pool): Connection {
  let client: pg.PoolClient | undefined;
  let inTransaction = false;

  async function take(pool: pg.Pool): Promise<void> {
    client = await pool.connect().catch((error) => Promise.reject(new StorageUnavailableError(error)));
  }

  function giveBack(close = false): void {
    client?.release(close);
    client = undefined;
  }

  async function send(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    try {
      if (!client) throw new Error('The connection was lost earlier in this transaction.');
      return await client.query(text, values);
    } catch (error) {
      if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? '')) {
        // These quote rows, which hold secrets and people's words.
        throw Object.assign(error, { detail: undefined, where: undefined });
      }
      giveBack(true);
      throw new StorageUnavailableError(error);
    }
  }

  async function begin(statement: string): Promise<void> {
    await take(statement === BEGIN_WRITE ? writer : readers);
    await send(statement).catch((error) => {
      giveBack(true);
      throw error;
    });
    inTransaction = true;
  }

  async function end(statement: 'commit' | 'rollback'): Promise<void> {
    inTransaction = false;
    if (statement === 'rollback' && !client) return;
    const { command } = await send(statement).finally(giveBack);
    if (command.toLowerCase() !== statement) throw new Error('A statement failed, so its transaction was undone.');
  }

  async function run({ sql, parameters, query }: CompiledQuery): Promise<pg.QueryResult> {
    const sendIt = (): Promise<pg.QueryResult> => send(sql, parameters.map(toParameter));
    if (inTransaction) return sendIt();
    if (!WRITES.has(query.kind)) return take(readers).then(sendIt).finally(giveBack);
    await begin(BEGIN_WRITE);
    const result = await sendIt().catch(async (error) => {
      await end('rollback');
      throw error;
    });
    await end('commit');
    return result;
  }

  return {
    begin,
    end,
    async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
      const { rows = [], rowCount } = await run(query);
      return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
    },
    streamQuery() {
      throw new Error('Read large tables in pages.');
    },
  };
}

/**
 * PostgreSQL with SQLite's single writer. Every transaction, and every insert, update or delete outside one, holds one
 * lock that all nodes share. So nothing changes between a transaction's reads and its writes, and ids are given out in
 * the order of the commits. A `read only` transaction takes no lock, and sees one moment throughout.
 */
export function postgresDialect(config: pg.PoolConfig): Dialect {
  const poolOf = (max: number): pg.Pool =>
    new pg.Pool({ ...config, max, types: sqliteTypes, idleTimeoutMillis: 60_000 })
      // A connection that breaks fails its next query, or leaves the pool if it is idle.
      .on('error', () => {})
      .on('connect', (client) => client.on('error', () => {}));
  const [readers, writer] = [poolOf(4), poolOf(1)];
  const driver: Driver = {
    init: async () => {},
    acquireConnection: async () => connectionOn(readers, writer),
    beginTransaction: (connection: Connection, { accessMode }) =>
      connection.begin(accessMode === 'read only' ? BEGIN_SNAPSHOT : BEGIN_WRITE),
    commitTransaction: (connection: Connection) => connection.end('commit'),
    rollbackTransaction: (connection: Connection) => connection.end('rollback'),
    releaseConnection: async () => {},
    destroy: async () => void (await Promise.all([readers.end(), writer.end()])),
  };
  return {
    createDriver: () => driver,
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PortableCompiler(),
    createIntrospector: (db) => new PostgresIntrospector(db),
  };
}
