import { setMaxListeners } from 'node:events';
import type { ServerResponse } from 'node:http';

/** The time between being told to stop and closing the listeners. */
export interface Drain {
  /** Aborts when Beckon is told to stop. New work is refused from then on. */
  begun: AbortSignal;
  /** Aborts when the time for finishing is up. */
  over: AbortSignal;
  /** Keeps the listeners open until this response has been sent, which is due when `over` aborts. */
  hold(response: ServerResponse): void;
}

/** For the answers that are written when the time is up. */
const LAST_WORDS_MS = 1000;

/** `run` begins the drain, and resolves when `finish` has and the held responses have been sent. */
export function createDrain(graceMs: number): Drain & { run(finish: () => Promise<void>): Promise<void> } {
  const [begun, over] = [new AbortController(), new AbortController()];
  setMaxListeners(0, begun.signal, over.signal);
  const sent = Promise.withResolvers<void>();
  let held = 0;

  function letGo(): void {
    if (--held === 0 && begun.signal.aborted) sent.resolve();
  }

  return {
    begun: begun.signal,
    over: over.signal,
    hold(response) {
      if (response.destroyed) return;
      held++;
      response.on('close', letGo);
    },
    async run(finish) {
      begun.abort();
      const timers = [setTimeout(() => over.abort(), graceMs), setTimeout(sent.resolve, graceMs + LAST_WORDS_MS)];
      await Promise.all([finish(), held > 0 && sent.promise]);
      timers.forEach(clearTimeout);
      over.abort();
    },
  };
}
