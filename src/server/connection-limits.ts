export interface ConnectionLimits {
  /** For a request's headers. */
  headersMs: number;
  /** A body that brings fewer than `paceBytes` in this time has stalled. */
  paceMs: number;
  paceBytes: number;
  /** For a whole request to arrive. The largest upload needs it on a line of 120 kbit/s. */
  requestMs: number;
  /** For a client to take any of what it is being sent. */
  unreadMs: number;
  connections: number;
  /** Requests on one connection that have not been answered. */
  pipelined: number;
  /** Bodies that are still arriving and replies that are not yet taken, all together. */
  heldBytes: number;
}

export const CONNECTION_LIMITS: ConnectionLimits = {
  headersMs: 20_000,
  paceMs: 20_000,
  paceBytes: 10_000,
  requestMs: 60 * 60_000,
  unreadMs: 60_000,
  connections: 10_000,
  pipelined: 32,
  heldBytes: 64 * 2 ** 20,
};

/** What a client is told to wait after a 503. */
export const RETRY_AFTER_SECONDS = 5;
