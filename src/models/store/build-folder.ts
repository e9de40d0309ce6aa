import { existsSync } from 'node:fs';
import { mkdtemp, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** Fills a draft folder and renames it, so that `target` is either whole or absent. */
export async function buildFolder(target: string, build: (draft: string) => Promise<void>): Promise<void> {
  const parent = dirname(target);
  const prefix = `${basename(target)}.draft-`;
  for (const name of await readdir(parent)) {
    if (name.startsWith(prefix) && !isAnotherProcess(Number.parseInt(name.slice(prefix.length), 10)))
      await remove(join(parent, name));
  }
  const draft = await mkdtemp(join(parent, `${prefix}${process.pid}-`));
  try {
    await build(draft);
    await flushFiles(draft);
    await publish(draft, target);
  } finally {
    await remove(draft);
  }
}

/** On Windows a virus scanner holds new files open for a while, and their folder cannot be renamed until it is done. */
async function publish(draft: string, target: string): Promise<void> {
  for (let tries = 1; !existsSync(target); tries++) {
    await rename(draft, target).catch((error) => {
      if (existsSync(target)) return;
      if (tries === 60 || !['EPERM', 'EBUSY'].includes(error.code)) throw error;
      return sleep(500);
    });
  }
}

/** A converted model must outlast a power cut, since its source is thrown away. */
async function flushFiles(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = await open(join(folder, entry.name), 'r+');
    await file.sync().finally(() => file.close());
  }
}

/** In a container, the process that was killed over a draft had the same id as this one. */
function isAnotherProcess(pid: number): boolean {
  if (pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
