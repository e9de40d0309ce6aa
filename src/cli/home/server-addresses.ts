import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSqlite } from '../../db/open-sqlite.ts';

/** A listener that is not up has none. */
export interface Addresses {
  owner?: string;
  public?: string;
}

const fileIn = (home: string): string => join(home, 'server.json');

/** Leaves this server's addresses for the commands of its home. The returned function takes them away. */
export function leaveAddresses(home: string, addresses: Addresses): () => void {
  const draft = `${fileIn(home)}.new`;
  writeFileSync(draft, JSON.stringify({ pid: process.pid, ...addresses }), { mode: 0o600 });
  renameSync(draft, fileIn(home));
  return () => rmSync(fileIn(home), { force: true });
}

/** The system lifts a server's claim however it ends, while its process id and port may pass to another program. */
function isClaimed(home: string): boolean {
  const lock = openSqlite(join(home, 'server.lock'), 0);
  try {
    lock.pragma('schema_version');
    return false;
  } catch (error) {
    return (error as { code?: string }).code === 'SQLITE_BUSY';
  } finally {
    lock.close();
  }
}

/** The addresses of the server that is running with this home, if one is. */
export function readAddresses(home: string): Addresses | undefined {
  if (!existsSync(fileIn(home)) || !isClaimed(home)) return undefined;
  try {
    const { pid, ...addresses } = JSON.parse(readFileSync(fileIn(home), 'utf8'));
    // Fails when the file is a dead server's, and the claim is that of one still starting.
    process.kill(pid, 0);
    return addresses;
  } catch {
    return undefined;
  }
}
