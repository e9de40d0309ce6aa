import { availableParallelism, loadavg } from 'node:os';

export interface Watchdog {
  /** Work has been handed over, and may take this long to show progress. */
  expect(id: number, limitMs: number): void;
  /** The process has said something. With an id, that work is over. */
  heard(finishedId?: number): void;
  stop(): void;
}

const TICK_MS = 1000;

/**
 * Calls `onHang` when a process with work to do has been silent for the longest limit of that work. Time is counted in
 * ticks, so that the computer's sleep counts as one, and a tick counts for less when the processor is oversubscribed.
 */
export function createWatchdog(onHang: () => void): Watchdog {
  const limits = new Map<number, number>();
  let silentMs = 0;
  let timer: NodeJS.Timeout | undefined;

  function tick(): void {
    silentMs += TICK_MS / Math.max(1, (loadavg()[0] ?? 0) / availableParallelism());
    if ([...limits.values()].some((limitMs) => silentMs < limitMs)) return;
    stop();
    onHang();
  }

  function stop(): void {
    clearInterval(timer);
    timer = undefined;
  }

  return {
    expect(id, limitMs) {
      limits.set(id, limitMs);
      timer ??= setInterval(tick, TICK_MS).unref();
    },
    heard(finishedId) {
      silentMs = 0;
      if (finishedId !== undefined) limits.delete(finishedId);
      if (limits.size === 0) stop();
    },
    stop,
  };
}
