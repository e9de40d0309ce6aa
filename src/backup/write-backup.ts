import { chmodSync, cpSync, existsSync, mkdtempSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { create } from 'tar';
import { SetupError } from '../protocol/setup-error.ts';
import {
  DATABASE,
  FORMAT,
  MANIFEST,
  type Manifest,
  type OnProgress,
  PERSONALITIES,
  SETTINGS_FILES,
} from './archive.ts';
import { checkDatabase } from './check-database.ts';
import { leavingNothing } from './leaving-nothing.ts';
import { openStored } from './open-stored.ts';
import { writeWhole } from './write-whole.ts';

/** Saves a home as it is at one moment, without holding up a server that is writing to it. Gives the file's size. */
export async function writeBackup(home: string, file: string, replace: boolean, progress: OnProgress): Promise<number> {
  const sqlite = openStored(home);
  const staging = mkdtempSync(join(home, 'backup-draft-'));

  async function* archive(): AsyncIterable<Uint8Array> {
    const manifest: Manifest = { format: FORMAT, created_at: new Date().toISOString() };
    writeFileSync(join(staging, MANIFEST), JSON.stringify(manifest));
    progress('Copying the database');
    // One read transaction, and it leaves out free pages.
    sqlite.prepare('VACUUM INTO ?').run(join(staging, DATABASE));
    chmodSync(join(staging, DATABASE), 0o600);
    progress('Checking the copy');
    const { fault } = checkDatabase(staging) ?? {};
    if (fault) throw new SetupError(`The database ${fault}, so a backup of it could not be restored.`);
    for (const name of [...SETTINGS_FILES, PERSONALITIES].filter((name) => existsSync(join(home, name)))) {
      cpSync(join(home, name), join(staging, name), { recursive: true, dereference: true });
    }

    const total = statSync(join(staging, DATABASE)).size;
    const tar = Readable.from(
      create({ cwd: staging, portable: true, strict: true, maxReadSize: 1 << 20 }, readdirSync(staging)),
    );
    const gzip = createGzip({ level: 3, chunkSize: 1 << 18 });
    // A failure anywhere in the pipeline comes out of this loop.
    for await (const piece of pipeline(tar, gzip, () => {})) {
      progress('Writing the backup', Math.min(1, gzip.bytesWritten / total));
      yield piece;
    }
  }

  await leavingNothing(staging, () => writeWhole(file, archive(), { replace })).finally(() => sqlite.close());
  return statSync(file).size;
}
