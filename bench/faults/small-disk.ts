import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface SmallDisk {
  /** Takes all its free space. Returns the function that gives it back. */
  fill(): () => void;
  unmount(): void;
}

const MEGABYTES = 160;

/** A small file system in memory, on a scratch folder. Nothing where this user may not mount one. */
export function mountSmallDisk(folder: string): SmallDisk | undefined {
  if (process.platform !== 'linux') return undefined;
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${MEGABYTES}m`, 'tmpfs', folder]).status !== 0) return undefined;
  const ballast = join(folder, 'ballast');
  return {
    fill() {
      try {
        // No more than its size, so that even a mistake cannot fill another disk.
        writeFileSync(ballast, Buffer.alloc(MEGABYTES * 2 ** 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
      return () => rmSync(ballast);
    },
    unmount: () => void spawnSync('umount', ['--lazy', folder]),
  };
}
