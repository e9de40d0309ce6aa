import { mkdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { pino } from 'pino';
import type { Commit } from '../db/group-commit.ts';
import { openStorage } from '../db/open-storage.ts';
import type { ImportReport } from '../protocol/import.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { createQueue } from '../queue/queue.ts';
import { readEnvironment } from '../settings/environment.ts';
import { openSettings } from '../settings/settings.ts';
import { importYumii, requireYumii } from './import-yumii.ts';

/** SQLite has one writer and no waiting line, so a running server gets its turn only in a gap. */
const GAP_MS = 3;

/** Imports from outside the server, whether one is running on this home or not. */
export async function importIntoHome(env: NodeJS.ProcessEnv, dir: string | undefined): Promise<ImportReport> {
  const folder = requireYumii(dir);
  const { home, databaseUrl } = readEnvironment(env);
  if (folder === home) throw new SetupError(`${folder} is Beckon's own home. Name Yumii's folder.`);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const settings = openSettings(home, env);
  const { db, commit: commitNow, close } = await openStorage({ home, databaseUrl });
  const commit: Commit = (work) => setTimeout(GAP_MS).then(() => commitNow(work));
  const queue = createQueue({ db, commit, log: pino({ enabled: false }) });
  return importYumii({ db, commit, queue, settings }, folder).finally(close);
}
