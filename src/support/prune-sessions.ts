import type { Database } from '../db/schema.ts';
import { handoverReason } from '../protocol/support.ts';
import { daysAgo } from '../queue/keep-pruned.ts';
import type { Settings } from '../settings/settings.ts';
import { WINDOW_MS } from './rate-limit.ts';

/** Anyone can open conversations, so those in which nothing was ever said go soon. */
const EMPTY_KEPT_DAYS = 7;
const SLICE_ROWS = 200;

/** Deletes a slice of the conversations that are too old to keep, and resolves to how many. One that is with a person stays. */
export async function pruneSessions(trx: Database, settings: Settings): Promise<number> {
  const all = trx.selectFrom('visitor_sessions').select(['id', 'last_seq']).limit(SLICE_ROWS);
  const idleFor = (days: string) => all.where('updated_at', '<', daysAgo(days));
  const handoverDays = settings.get('HANDOVER_RETENTION_DAYS');
  const kinds = [
    all.where('last_seq', '=', 0).where('created_at', '<', daysAgo(EMPTY_KEPT_DAYS)),
    idleFor(settings.get('CONVERSATION_RETENTION_DAYS')).where('reason', 'is', null),
    ...(handoverDays
      ? [idleFor(handoverDays).where('reason', 'in', handoverReason.options).where('status', '!=', 'escalated')]
      : []),
  ];
  for (const kind of kinds) {
    const ids: string[] = [];
    let rows = 0;
    for (const { id, last_seq } of await kind.execute()) {
      if (rows < SLICE_ROWS) ids.push(id);
      rows += 1 + last_seq;
    }
    if (!ids.length) continue;
    await trx.deleteFrom('visitor_sessions').where('id', 'in', ids).execute();
    return ids.length;
  }
  return 0;
}

/** The same for the uses that no longer count against a rate limit. */
export async function pruneUses(trx: Database): Promise<number> {
  const old = trx
    .selectFrom('visitor_uses')
    .select('at')
    .where('at', '<', Date.now() - WINDOW_MS);
  const last = (await old.orderBy('at').limit(SLICE_ROWS).execute()).at(-1);
  if (!last) return 0;
  return Number((await trx.deleteFrom('visitor_uses').where('at', '<=', last.at).executeTakeFirst()).numDeletedRows);
}
