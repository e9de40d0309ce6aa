import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DATABASE } from '../db/place.ts';
import { MIGRATIONS } from '../db/schema.ts';

/** Reads the whole of a folder's SQLite database, and changes nothing. Gives the end of the sentence "It …" if Beckon could not use it. */
export function checkDatabase(folder: string): { fault: string; newer?: boolean } | undefined {
  const sqlite = new Sqlite(join(folder, DATABASE), { readonly: true });
  try {
    if ((sqlite.pragma('user_version', { simple: true }) as number) > MIGRATIONS.length) {
      return { fault: 'was written by a newer Beckon', newer: true };
    }
    const verdict = String(sqlite.pragma('integrity_check(1)', { simple: true }));
    return verdict === 'ok' ? undefined : { fault: `is damaged (${verdict.split('\n').at(-1)})` };
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test((error as { code?: string }).code ?? '')) throw error;
    return { fault: `is damaged (${(error as Error).message})` };
  } finally {
    sqlite.close();
  }
}
