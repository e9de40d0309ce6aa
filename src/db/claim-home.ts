import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';
import { openSqlite } from './open-sqlite.ts';

/**
 * Makes the home, and keeps other servers out of it until the returned function is called.
 * The claim is a file lock that SQLite holds, so the system lifts it however the process ends.
 */
export function claimHome(home: string): () => void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  chmodSync(home, 0o700);
  const lock = openSqlite(join(home, 'server.lock'), 1000);
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new SetupError(`Beckon is already running with the home ${home}. Use that one, or set BECKON_HOME.`);
  }
  return () => void lock.close();
}
