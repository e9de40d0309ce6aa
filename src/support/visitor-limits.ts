import type { FastifyReply } from 'fastify';
import ipaddr from 'ipaddr.js';
import type { Database } from '../db/schema.ts';
import { HEARTBEAT_MS } from '../protocol/support.ts';
import { HttpError } from '../server/http-error.ts';
import { rateLimit } from './rate-limit.ts';

/** Counts a call in the transaction that stores it, or fails with a 429. */
export type Count = (trx: Database) => Promise<void>;

/** Each fails with a 429, or a 503 when the node as a whole is full. */
interface VisitorLimits {
  /** Refuses by reading alone, so that a flood keeps no writer waiting. */
  rate(reply: FastifyReply, what: string, key: string, perMinute: number): Promise<Count>;
  /** Returns the function to call when the stream closes. */
  stream(reply: FastifyReply, sessionId: string): () => void;
}

/** On one node. Half of the listener's connections stay free for signals and messages. */
const MOST_STREAMS = { session: 100, network: 500, all: 5000 };

/** One IPv6 customer has a whole /64. */
export function networkOf(ip: string): string {
  if (!ipaddr.isValid(ip)) return ip;
  return ipaddr.process(ip).toByteArray().slice(0, 8).join();
}

function tooMany(reply: FastifyReply, what: string, waitMs: number, status = 429): HttpError {
  const seconds = Math.ceil(waitMs / 1000);
  reply.header('retry-after', seconds);
  return new HttpError(status, `There are too many ${what}. Try again in ${seconds} seconds.`);
}

export function createVisitorLimits(db: Database, most = MOST_STREAMS): VisitorLimits {
  const streams = new Map<string, number>();

  function countStream(keys: string[], change: number): void {
    for (const key of keys) {
      const count = (streams.get(key) ?? 0) + change;
      if (count) streams.set(key, count);
      else streams.delete(key);
    }
  }

  return {
    async rate(reply, what, key, perMinute) {
      const limit = rateLimit(`${what} ${key}`, perMinute);
      function obey(waitMs: number): void {
        if (waitMs) throw tooMany(reply, what, waitMs);
      }
      obey(await limit.waitMs(db));
      return async (trx) => obey(await limit.use(trx));
    },
    stream(reply, sessionId) {
      const keys = [`session ${sessionId}`, `network ${networkOf(reply.request.ip)}`, 'all'] as const;
      const [session, network, all] = keys.map((key) => streams.get(key));
      if (session === most.session) throw tooMany(reply, 'open streams of this conversation', HEARTBEAT_MS);
      if (network === most.network) throw tooMany(reply, 'open streams from this address', HEARTBEAT_MS);
      if (all === most.all) throw tooMany(reply, 'open streams', HEARTBEAT_MS, 503);
      countStream([...keys], 1);
      return () => countStream([...keys], -1);
    },
  };
}
