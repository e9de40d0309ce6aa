import { cpSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { create } from 'tar';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { checkPlace, DATABASE, type Place } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { FORMAT, MANIFEST, type Manifest, PERSONALITIES, SETTINGS_FILES } from './archive.ts';
import { checkDatabase } from './check-database.ts';
import { inDraftFolder } from './in-draft-folder.ts';
import { saveDatabase } from './save-database.ts';
import { writeWhole } from './write-whole.ts';

/** Saves a home as it is at one moment, without holding up a server that is writing to it. Gives the file's size. */
export async function writeBackup(place: Place, file: string, replace: boolean, progress: OnProgress): Promise<number> {
  const { home } = place;
  checkPlace(place);

  async function* archive(staging: string): AsyncIterable<Uint8Array> {
    const manifest: Manifest = { format: FORMAT, created_at: new Date().toISOString() };
    writeFileSync(join(staging, MANIFEST), JSON.stringify(manifest));
    await saveDatabase(place, staging, progress);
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

  await inDraftFolder(home, (staging) => writeWhole(file, archive(staging), { replace }));
  return statSync(file).size;
}
