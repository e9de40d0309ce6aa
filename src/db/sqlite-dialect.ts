import type Sqlite from 'better-sqlite3';
import { CompiledQuery, SqliteDialect } from 'kysely';

/** Transactions take the write lock as they begin: one that asks later fails at once if a command has written since. */
export function sqliteDialect(database: Sqlite.Database): SqliteDialect {
  const dialect = new SqliteDialect({ database });
  const driver = dialect.createDriver();
  driver.beginTransaction = async (connection) =>
    void (await connection.executeQuery(CompiledQuery.raw('begin immediate')));
  dialect.createDriver = () => driver;
  return dialect;
}
