import { setTimeout as sleep } from 'node:timers/promises';

/** Senders give up sooner than runs do, so while signals crowd in, the intake gets most of the thread. */
export interface Pace {
  /** Says that a crowd of signals has just been stored. */
  crowded(): void;
  /** Resolves when a queued run may start: at once, or in a crowd ten times a second. */
  turn(signal: AbortSignal): Promise<void>;
}

const CROWD_MS = 100;
const GAP_MS = 100;

export function createPace(): Pace {
  let calmAt = 0;
  let nextAt = 0;
  return {
    crowded() {
      calmAt = performance.now() + CROWD_MS;
    },
    async turn(signal) {
      const waitMs = (): number => Math.min(calmAt, nextAt) - performance.now();
      for (let ms = waitMs(); ms > 0; ms = waitMs()) await sleep(ms, undefined, { signal });
      nextAt = performance.now() + GAP_MS;
    },
  };
}
