const WINDOW_MS = 60_000;

/** Counts one use of a key and returns 0 or, when its last minute is full, the time until there is room. */
export type RateLimit = (key: string, perMinute: number, now?: number) => number;

export function createRateLimit(): RateLimit {
  // A key that goes unused for a whole generation is forgotten with it, so nothing needs sweeping.
  let current = new Map<string, number[]>();
  let previous = new Map<string, number[]>();
  let begun = Number.NEGATIVE_INFINITY;

  return (key, perMinute, now = performance.now()) => {
    if (now - begun >= WINDOW_MS) [previous, current, begun] = [current, new Map(), now];
    const uses = current.get(key) ?? previous.get(key) ?? [];
    current.set(key, uses);
    const waitMs = (uses.at(-perMinute) ?? Number.NEGATIVE_INFINITY) + WINDOW_MS - now;
    if (waitMs > 0) return waitMs;
    while ((uses[0] ?? now) <= now - WINDOW_MS) uses.shift();
    uses.push(now);
    return 0;
  };
}
