import { MIGRATIONS } from '../db/schema.ts';
import { openStored } from './open-stored.ts';

/** Reads the whole of a folder's database. Gives the end of the sentence "It …" if Beckon could not use it. */
export function checkDatabase(folder: string): { fault: string; newer?: boolean } | undefined {
  const sqlite = openStored(folder);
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
