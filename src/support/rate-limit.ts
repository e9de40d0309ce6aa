import { hash } from 'node:crypto';
import type { Database } from '../db/schema.ts';

export const WINDOW_MS = 60_000;

/** So many uses of a key in any minute, over all nodes. */
interface RateLimit {
  /** Resolves to 0 or, when the last minute is full, the time until there is room. */
  waitMs(db: Database, now?: number): Promise<number>;
  /** The same, and when there is room, counts one use. */
  use(trx: Database, now?: number): Promise<number>;
}

export function rateLimit(name: string, perMinute: number): RateLimit {
  const key = hash('sha256', name, 'base64url');

  // Uses are numbered, so the one that decides is found without counting.
  async function look(db: Database, now: number): Promise<{ last: number; waitMs: number }> {
    const uses = db.selectFrom('visitor_uses').select(['number', 'at']).where('key', '=', key);
    const last = (await uses.orderBy('number', 'desc').limit(1).executeTakeFirst())?.number ?? 0;
    const deciding = last >= perMinute && (await uses.where('number', '=', last - perMinute + 1).executeTakeFirst());
    return { last, waitMs: deciding ? Math.max(0, deciding.at + WINDOW_MS - now) : 0 };
  }

  return {
    waitMs: async (db, now = Date.now()) => (await look(db, now)).waitMs,
    async use(trx, now = Date.now()) {
      const { last, waitMs } = await look(trx, now);
      if (waitMs) return waitMs;
      await trx
        .insertInto('visitor_uses')
        .values({ key, number: last + 1, at: now })
        .execute();
      return 0;
    },
  };
}
