/** Milliseconds to wait. They are spread, so that a server that restarts is not met by every page at once. */
export const retryDelay = (earlierFailures: number): number =>
  Math.min(500 * 2 ** earlierFailures, 10_000) * (0.5 + Math.random());
