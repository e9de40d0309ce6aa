import {
  chmodSync,
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  statfsSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { DATABASE } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { FORMAT, MANIFEST, type Manifest } from './archive.ts';
import { checkDatabase } from './check-database.ts';

/** For anything but the database, and for what follows the last entry. Gzip can swell a thousandfold. */
const MOST_BYTES = { file: 50e6, padding: 4e6 };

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
  // Its readers get each error, also one that comes after the pipeline has let go of it.
  const tar = createGunzip({ chunkSize: 1 << 18 }).on('error', () => {});

  async function* input(): AsyncIterable<Uint8Array> {
    for await (const piece of tar.iterator({ destroyOnReturn: false })) {
      progress('Reading the backup', source.bytesRead / size);
      yield piece;
    }
  }

  const { bavail, bsize } = statfsSync(folder);
  let room = bavail * bsize;
  function admit(path: string, entry: { type?: string; size: number }): boolean {
    room -= entry.size + bsize;
    if (room < 0)
      tar.destroy(refusal(`unpacks to more than the ${Math.floor((bavail * bsize) / 1e6)} MB free on this disk`));
    if (path !== DATABASE && entry.size > MOST_BYTES.file) {
      tar.destroy(refusal(`holds a ${path} of over ${MOST_BYTES.file / 1e6} MB`));
    }
    return !tar.errored && (entry.type === 'File' || entry.type === 'Directory');
  }

  async function readPadding(): Promise<void> {
    let bytes = 0;
    for await (const piece of tar) {
      bytes += piece.length;
      if (bytes > MOST_BYTES.padding) throw new Error('it goes on after its end');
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
      filter: admit,
    });
    await readPadding();
    await checked;
    manifest = existsSync(join(folder, MANIFEST)) && JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
  } catch (error) {
    if (tar.errored instanceof SetupError) throw tar.errored;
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
