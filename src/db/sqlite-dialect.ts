import type Sqlite from 'better-sqlite3';
import { CompiledQuery, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import { StorageUnavailableError } from './storage-unavailable.ts';

const MOST_STATEMENTS = 500;
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN|NOMEM)/;

function guarded<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw UNAVAILABLE.test((error as { code?: string }).code ?? '') ? new StorageUnavailableError(error) : error;
  }
}

function prepare(database: Sqlite.Database, sql: string): SqliteStatement {
  const statement = guarded(() => database.prepare(sql));
  return {
    reader: statement.reader,
    all: (parameters) => guarded(() => statement.all(parameters)),
    run: (parameters) => guarded(() => statement.run(parameters)),
    iterate: (parameters) => statement.iterate(parameters),
  };
}

/**
 * Prepares each query once. A statement's memory is outside the heap, where the collector cannot see it, and is freed
 * only when it is collected: preparing one for every query piles up hundreds of megabytes under load.
 */
function reusingStatements(database: Sqlite.Database): SqliteDatabase {
  /** The least recently used comes first. */
  const statements = new Map<string, SqliteStatement>();
  return {
    close: () => void database.close(),
    get inTransaction() {
      return database.inTransaction;
    },
    prepare(sql) {
      const statement = statements.get(sql) ?? prepare(database, sql);
      statements.delete(sql);
      statements.set(sql, statement);
      if (statements.size > MOST_STATEMENTS) statements.delete(statements.keys().next().value as string);
      return statement;
    },
  };
}

/** Transactions take the write lock as they begin: one that asks later fails at once if a command has written since. */
export function sqliteDialect(database: Sqlite.Database): SqliteDialect {
  const dialect = new SqliteDialect({ database: reusingStatements(database) });
  const driver = dialect.createDriver();
  driver.beginTransaction = async (connection, { accessMode }) =>
    void (await connection.executeQuery(CompiledQuery.raw(accessMode === 'read only' ? 'begin' : 'begin immediate')));
  dialect.createDriver = () => driver;
  return dialect;
}
