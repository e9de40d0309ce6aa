import { existsSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';

/** Opens a file that only its owner can read; SQLite gives its journal the same mode. */
export function openSqlite(path: string, busyTimeoutMs: number): Sqlite.Database {
  // Never touched when it exists: closing any handle on a file drops all of this process's locks on it.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  return new Sqlite(path, { timeout: busyTimeoutMs });
}
