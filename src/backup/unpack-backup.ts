import {
  chmodSync,
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { DATABASE } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { FORMAT, MANIFEST, type Manifest } from './archive.ts';
import { checkDatabase } from './check-database.ts';

/** Makes what was unpacked private, and safe from a power cut. */
function settle(folder: string): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    chmodSync(path, entry.isDirectory() ? 0o700 : 0o600);
    if (entry.isDirectory()) continue;
    const descriptor = openSync(path, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
  }
}

/** Unpacks a backup into an empty folder, and fails unless it is whole and this Beckon can use it. */
export async function unpackBackup(file: string, folder: string, progress: OnProgress): Promise<Manifest> {
  const refusal = (why: string): SetupError => new SetupError(`${file} ${why}. Nothing has been changed.`);
  const NOT_A_BACKUP = 'is not a Beckon backup';
  const { size } = statSync(file);
  const source = createReadStream(file, { highWaterMark: 1 << 20 });
  const tar = createGunzip({ chunkSize: 1 << 18 });

  async function* input(): AsyncIterable<Uint8Array> {
    for await (const piece of tar.iterator({ destroyOnReturn: false })) {
      progress('Reading the backup', source.bytesRead / size);
      yield piece;
    }
  }

  let manifest: Manifest;
  try {
    // The checksum comes after the last entry, where tar stops reading.
    const checked = pipeline(source, tar);
    checked.catch(() => {});
    await extract({
      input: input(),
      cwd: folder,
      strict: true,
      preserveOwner: false,
      filter: (_, { type }) => type === 'File' || type === 'Directory',
    });
    await Promise.all([checked, finished(tar.resume())]);
    manifest = existsSync(join(folder, MANIFEST)) && JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
  } catch (error) {
    if ('syscall' in (error as Error)) throw error;
    throw refusal(`is damaged, or ${NOT_A_BACKUP} (${(error as Error).message})`);
  }

  if (manifest?.format > FORMAT) throw refusal('was made by a newer Beckon. Update Beckon to restore it');
  if (manifest?.format !== FORMAT || !existsSync(join(folder, DATABASE))) throw refusal(NOT_A_BACKUP);
  settle(folder);
  progress('Checking the database');
  const found = checkDatabase(folder);
  if (found) throw refusal(`holds a database that ${found.fault}${found.newer ? '. Update Beckon to restore it' : ''}`);
  return manifest;
}
