import { createHmac } from 'node:crypto';
import autocannon from 'autocannon';

export interface Load {
  /** Replies with the status that was expected. */
  count: number;
  perSecond: number;
  p99Ms: number;
  others: number;
}

export const CONNECTIONS = 64;

/** Sends signals of this size over 64 connections, for a `duration` in seconds or up to an `amount`. */
export async function sendSignals(
  { url, secret }: { url: string; secret: string },
  bytes: number,
  until: { duration: number; overallRate?: number } | { amount: number },
  expected: '202' | '401' = '202',
): Promise<Load> {
  const body = JSON.stringify({ note: 'x'.repeat(bytes - '{"note":""}'.length) });
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  const headers = { 'content-type': 'application/json', 'x-hook-signature': signature };
  const result = await autocannon({ url, method: 'POST', body, headers, connections: CONNECTIONS, ...until });
  const count = result.statusCodeStats?.[expected]?.count ?? 0;
  return {
    count,
    perSecond: count / result.duration,
    p99Ms: result.latency.p99,
    others: result.requests.total - count + result.errors,
  };
}
