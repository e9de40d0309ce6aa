import { existsSync, mkdtempSync, readdirSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { loadFromSqlite } from '../db/copy/load-from-sqlite.ts';
import { saveAsSqlite } from '../db/copy/save-as-sqlite.ts';
import { formatVersion } from '../db/format-version.ts';
import { checkPlace, DATABASE, noteMoved, type Place } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { nameStamp, PERSONALITIES, SETTINGS_FILES } from './archive.ts';
import { claimStopped } from './claim-stopped.ts';
import { inDraftFolder } from './in-draft-folder.ts';
import { unpackBackup } from './unpack-backup.ts';
import { withPostgres } from './with-postgres.ts';

export interface Restored {
  created_at: string;
  /** The folder that holds what was replaced, if anything was. */
  kept_in: string | null;
}

const BESIDE_THE_DATABASE = [...SETTINGS_FILES, PERSONALITIES];
/** A journal goes with its database: beside another, it would be replayed into that one. */
const WITH_SQLITE = [`${DATABASE}-shm`, `${DATABASE}-wal`, DATABASE, ...BESIDE_THE_DATABASE];

/** Makes all of the moves, or none. */
function moveAll(moves: (readonly [from: string, to: string])[]): void {
  let made = 0;
  try {
    for (const [from, to] of moves) {
      renameSync(from, to);
      made++;
    }
  } catch (error) {
    for (const [from, to] of moves.slice(0, made).reverse()) renameSync(to, from);
    throw error;
  }
}

const movesBetween = (from: string, to: string, names: string[]): (readonly [string, string])[] =>
  names.filter((name) => existsSync(join(from, name))).map((name) => [join(from, name), join(to, name)]);

/** Puts a backup in a home's place, on either database. Nothing is touched until all of the backup has been checked. */
export async function restoreBackup(place: Place, file: string, progress: OnProgress): Promise<Restored> {
  const { home, databaseUrl } = place;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new SetupError(`There is no file ${file}.`);
  checkPlace(place);
  const release = claimStopped(home);

  async function replace(staging: string, kept: string): Promise<void> {
    if (databaseUrl) {
      await withPostgres(databaseUrl, ({ db }) =>
        loadFromSqlite(db, join(staging, DATABASE), progress, async (trx) => {
          if ((await formatVersion(trx)) > 0) await saveAsSqlite(db, join(kept, DATABASE), progress);
        }),
      );
      noteMoved(home);
    }
    const names = databaseUrl ? BESIDE_THE_DATABASE : WITH_SQLITE;
    moveAll([...movesBetween(home, kept, names), ...movesBetween(staging, home, names)]);
  }

  return inDraftFolder(home, async (staging) => {
    const { created_at } = await unpackBackup(file, staging, progress);
    const kept = mkdtempSync(join(home, `before-restore-${nameStamp()}-`));
    await replace(staging, kept).finally(() => readdirSync(kept).length === 0 && rmdirSync(kept));
    return { created_at, kept_in: existsSync(kept) ? kept : null };
  }).finally(release);
}
