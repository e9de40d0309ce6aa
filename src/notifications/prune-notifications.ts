import type { Core } from '../core.ts';
import { daysAgo, keepPruned } from '../queue/keep-pruned.ts';

const SLICE = 100;

/** One that the owner has not read is kept, however old. */
export function pruneNotifications(core: Core): void {
  keepPruned(core, 'notifications', async (trx) => {
    const before = daysAgo(core.settings.get('NOTIFICATION_RETENTION_DAYS'));
    const read = trx.selectFrom('notifications').select('seq').where('read', '=', 1).orderBy('seq').limit(SLICE);
    const expired = trx.deleteFrom('notifications').where('seq', 'in', read).where('created_at', '<', before);
    return Number((await expired.executeTakeFirst()).numDeletedRows);
  });
}
