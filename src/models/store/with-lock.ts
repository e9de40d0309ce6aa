import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ABANDONED_AFTER_MS = 10_000;

/**
 * Runs `work` while no other process does for the same path. The lock only saves doing a job twice:
 * a frozen holder loses it, so `work` must still publish its result in one checked step.
 */
export async function withLock(path: string, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  const { lock } = await import('proper-lockfile');
  await mkdir(dirname(path), { recursive: true });
  for (;;) {
    signal.throwIfAborted();
    const release = await lock(path, {
      realpath: false,
      stale: ABANDONED_AFTER_MS,
      update: 1000,
      onCompromised() {},
    }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
    await sleep(100, undefined, { signal });
  }
}
