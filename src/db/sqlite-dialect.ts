import type Sqlite from 'better-sqlite3';
import { CompiledQuery, type SqliteDatabase, SqliteDialect } from 'kysely';

const MOST_STATEMENTS = 500;

/**
 * Prepares each query once. A statement's memory is outside the heap, where the collector cannot see it, and is freed
 * only when it is collected: preparing one for every query piles up hundreds of megabytes under load.
 */
function reusingStatements(database: Sqlite.Database): SqliteDatabase {
  /** The least recently used comes first. */
  const statements = new Map<string, Sqlite.Statement>();
  return {
    close: () => void database.close(),
    get inTransaction() {
      return database.inTransaction;
    },
    prepare(sql) {
      const statement = statements.get(sql) ?? database.prepare(sql);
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
  driver.beginTransaction = async (connection) =>
    void (await connection.executeQuery(CompiledQuery.raw('begin immediate')));
  dialect.createDriver = () => driver;
  return dialect;
}
