import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';
import { leavingNothing } from './leaving-nothing.ts';

/** Lends an empty folder in the home, where it is private and on the same disk. */
export function inDraftFolder<Result>(home: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  if (!existsSync(home)) throw new SetupError(`There is no ${home}, since Beckon has not run with this home.`);
  const folder = mkdtempSync(join(home, 'draft-'));
  return leavingNothing(folder, () => work(folder));
}
