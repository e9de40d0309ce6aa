import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Sequence } from './engine-types.ts';

/** The model's state after the fixed start of a prompt. It loads a hundred times as fast as the text is read. */
interface SavedOpenings {
  /** Makes `sequence` hold just these tokens. False when they have not been saved. */
  load(sequence: Sequence, tokens: number[]): Promise<boolean>;
  /** Saves what `sequence` holds, which must be nothing private: it outlasts whatever the owner deletes. */
  save(sequence: Sequence): Promise<void>;
}

const MOST_FILES = 8;

/** `model` must differ whenever the weights or the context's layout do, since another model's state can crash this one. */
export function openSavedOpenings(folder: string, model: string): SavedOpenings {
  const keyOf = (tokens: number[]): string => createHash('sha256').update(`${model} ${tokens}`).digest('hex');
  // The engine aborts its process on a file that is cut short, so each name ends in a checksum.
  const nameOf = async (key: string, path: string): Promise<string> => `${key}.${crc32(await readFile(path))}`;

  async function dropOldest(): Promise<void> {
    const paths = (await readdir(folder)).map((name) => join(folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, usedAt: (await stat(path)).mtimeMs })));
    for (const { path } of files.sort((a, b) => b.usedAt - a.usedAt).slice(MOST_FILES)) await rm(path);
  }

  return {
    async load(sequence, tokens) {
      const key = keyOf(tokens);
      try {
        const name = (await readdir(folder)).find((file) => file.startsWith(key));
        if (!name) return false;
        const path = join(folder, name);
        if (name !== (await nameOf(key, path))) return await rm(path).then(() => false);
        await utimes(path, new Date(), new Date());
        await sequence.loadStateFromFile(path, { acceptRisk: true });
        return true;
      } catch {
        return false;
      }
    },
    async save(sequence) {
      const draft = join(folder, randomUUID());
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        await sequence.saveStateToFile(draft);
        await rename(draft, join(folder, await nameOf(keyOf(sequence.contextTokens), draft)));
        await dropOldest();
      } catch {
        // On a disk that is full or read-only, the text is read again next time.
        await rm(draft, { force: true }).catch(() => {});
      }
    },
  };
}
