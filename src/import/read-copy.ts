import { chmod, copyFile, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

const SUFFIXES = ['', '-wal', '-journal'];
const MAX_ATTEMPTS = 5;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function versionOf(path: string): Promise<string> {
  const files = await Promise.all(SUFFIXES.map((suffix) => stat(path + suffix).catch(unlessMissing)));
  return files.map((file) => `${file?.size} ${file?.mtimeMs}`).join();
}

/** Copies a database with its journals, again if it was written to meanwhile. */
async function copySteadily(path: string, copy: string): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const before = await versionOf(path);
    for (const suffix of SUFFIXES) {
      await rm(copy + suffix, { force: true });
      await copyFile(path + suffix, copy + suffix).then(() => chmod(copy + suffix, 0o600), unlessMissing);
    }
    if (before === (await versionOf(path))) return;
  }
  throw new Error('it keeps changing, so close Yumii and import again');
}

/** Reads a private copy of a database: even a read-only connection makes and changes files beside the original. */
export async function readCopy(path: string, read: (source: Sqlite.Database) => Promise<void>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'beckon-import-'));
  try {
    const copy = join(folder, 'copy.db');
    await copySteadily(path, copy);
    const source = new Sqlite(copy);
    // Lets a file that has been cut short be read as far as it goes.
    source.unsafeMode().pragma('writable_schema = ON');
    await read(source).finally(() => source.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
