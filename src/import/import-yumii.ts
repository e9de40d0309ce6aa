import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Core } from '../core.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import type { ImportReport } from '../protocol/import.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { type FileContent, readSettingsFile } from '../settings/settings-file.ts';
import { defaultYumiiFolder, findYumii, YUMII_FILES } from './find-yumii.ts';
import { importChats } from './import-chats.ts';
import { importFacts } from './import-facts.ts';
import { importSettings } from './import-settings.ts';
import { readCopy } from './read-copy.ts';

/** The folder's full path, or an error that says what was looked for. */
export function requireYumii(folder = defaultYumiiFolder()): string {
  const found = findYumii(resolve(folder));
  if (found) return found;
  const files = Object.values(YUMII_FILES).join(', ');
  throw new SetupError(`There is nothing of Yumii's in ${resolve(folder)}. Its folder holds one of: ${files}.`, 404);
}

/** A full disk, a lock or a database that is away is Beckon's trouble and must not pass for a damaged source. */
const isOwnFault = (error: unknown): boolean =>
  error instanceof StorageUnavailableError ||
  /^(?:SQLITE_(?:FULL|BUSY|READONLY|IOERR)|ENOSPC)/.test((error as { code?: string }).code ?? '');

/** Brings over what is new in a Yumii folder, which it only reads. What cannot be read is reported and left out. */
export async function importYumii(
  parts: Pick<Core, 'db' | 'commit' | 'queue' | 'settings'>,
  folder: string,
): Promise<ImportReport> {
  const report: ImportReport = { settings: [], chats: 0, messages: 0, facts: 0, skipped: [] };

  async function from(file: string, read: (path: string) => unknown): Promise<void> {
    const path = join(folder, file);
    try {
      if (existsSync(path)) await read(path);
    } catch (error) {
      if (isOwnFault(error)) throw error;
      const { message } = error as Error;
      report.skipped.push({
        what: file,
        why: error instanceof SetupError ? message : `It could not be read to its end: ${message}.`,
      });
    }
  }

  const written: FileContent = {};
  for (const file of [YUMII_FILES.config, YUMII_FILES.auth]) {
    await from(file, (path) => Object.assign(written, readSettingsFile(path)));
  }
  await importSettings(parts, written, report);
  await from(YUMII_FILES.facts, (path) => readCopy(path, (source) => importFacts(parts, source, report)));
  await from(YUMII_FILES.chats, (path) => readCopy(path, (source) => importChats(parts, source, report)));
  return report;
}
