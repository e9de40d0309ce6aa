import { existsSync, mkdtempSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claimHome } from '../db/claim-home.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { DATABASE, nameStamp, type OnProgress, PERSONALITIES, SETTINGS_FILES } from './archive.ts';
import { leavingNothing } from './leaving-nothing.ts';
import { unpackBackup } from './unpack-backup.ts';

export interface Restored {
  created_at: string;
  /** The folder that holds what was replaced, if anything was. */
  kept_in: string | null;
}

/** A journal goes with its database: beside another, it would be replayed into that one. */
const NAMES = [`${DATABASE}-shm`, `${DATABASE}-wal`, DATABASE, ...SETTINGS_FILES, PERSONALITIES];

function claim(home: string): () => void {
  try {
    return claimHome(home);
  } catch (error) {
    throw error instanceof SetupError
      ? new SetupError(`Beckon is running with the home ${home}. Stop it first.`)
      : error;
  }
}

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

const movesBetween = (from: string, to: string): (readonly [string, string])[] =>
  NAMES.filter((name) => existsSync(join(from, name))).map((name) => [join(from, name), join(to, name)]);

/** Puts a backup in a home's place. The home is untouched until all of the backup has been checked. */
export async function restoreBackup(home: string, file: string, progress: OnProgress): Promise<Restored> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new SetupError(`There is no file ${file}.`);
  const release = claim(home);
  const staging = mkdtempSync(join(home, 'restore-draft-'));
  return leavingNothing(staging, async () => {
    const { created_at } = await unpackBackup(file, staging, progress);
    const kept = mkdtempSync(join(home, `before-restore-${nameStamp()}-`));
    const replaced = movesBetween(home, kept);
    moveAll([...replaced, ...movesBetween(staging, home)]);
    if (replaced.length === 0) rmdirSync(kept);
    return { created_at, kept_in: replaced.length > 0 ? kept : null };
  }).finally(release);
}
