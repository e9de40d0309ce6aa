import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** One way of signing an incoming webhook. */
export interface Scheme {
  /** What a sender must do, for the reply to a bad signature. */
  advice: string;
  verify(secret: string, body: Buffer, headers: IncomingHttpHeaders, now: number): boolean;
  /** Why this secret cannot be used, if it cannot. */
  refuse?(secret: string): string | undefined;
}

const TOLERANCE_MS = 300_000;

export const isFresh = (seconds: string, now: number): boolean =>
  /^\d+$/.test(seconds) && Math.abs(now - Number(seconds) * 1000) <= TOLERANCE_MS;

/** Whether any of `signatures` is the HMAC-SHA256 of `prefix` and `body`, compared in constant time. */
export function signs(signatures: Buffer[], key: string | Buffer, prefix: string, body: Buffer): boolean {
  const wanted = createHmac('sha256', key).update(prefix).update(body).digest();
  return signatures.some((given) => given.length === wanted.length && timingSafeEqual(given, wanted));
}
