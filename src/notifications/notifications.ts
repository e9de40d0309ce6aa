import type { Selectable } from 'kysely';
import type { Commit } from '../db/group-commit.ts';
import { newId } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import type { Database, Tables } from '../db/schema.ts';
import type { Notification } from '../protocol/notifications.ts';
import type { Page, PageQuery } from '../protocol/page.ts';
import type { Bus } from '../queue/bus.ts';
import type { Queue } from '../queue/queue.ts';

/** The ways in which a notification reaches the owner. Each keeps its own place. */
type Outlet = 'shown' | 'announced' | 'mailed';

export interface Backlog {
  count: number;
  /** The newest, oldest first, with every reminder among them if there is room. */
  latest: Notification[];
  /** Marks all `count` of them as done for this outlet. A job gives its own commit. */
  clear(through?: Commit): Promise<void>;
}

/** Changes are published on the `notifications` topic. */
export interface Notifications {
  /** Stores one in the caller's transaction; the rest follows by itself. */
  notify(trx: Database, kind: string, text: string): Promise<void>;
  list(query: PageQuery & { unread?: boolean }): Promise<Page<Notification>>;
  /** One, or with no id all. False when there is no such notification. */
  markRead(id?: string): Promise<boolean>;
  /** Every reminder must be said, so the backlog to announce ends early when it has too many, and the rest follow. */
  backlog(outlet: Outlet): Promise<Backlog>;
  /** When this outlet's backlog was last cleared, on any node, or 0. */
  clearedAt(outlet: Outlet): Promise<number>;
}

const MAX_TEXT_CHARACTERS = 8000;
const BACKLOG_SAMPLE = 20;
/** Fewer than the sample, which must also have room for the news between them. */
const REMINDERS_AT_ONCE = 10;

const toNotification = ({ id, kind, text, created_at, read }: Selectable<Tables['notifications']>): Notification => ({
  id,
  kind,
  text,
  created_at,
  read: read === 1,
});

export function createNotifications({
  db,
  commit,
  queue,
  bus,
}: {
  db: Database;
  commit: Commit;
  queue: Queue;
  bus: Bus;
}): Notifications {
  const all = db.selectFrom('notifications').selectAll();
  return {
    async notify(trx, kind, text) {
      const row = {
        id: newId('ntf'),
        kind,
        text: text.slice(0, MAX_TEXT_CHARACTERS),
        created_at: new Date().toISOString(),
      };
      await trx.insertInto('notifications').values(row).execute();
      for (const outlet of ['shown', 'mailed']) await queue.enqueue(trx, `notifications-${outlet}`, 'all');
      bus.publishOnCommit(trx, 'notifications');
    },
    list: (query) => pageOf(query.unread ? all.where('read', '=', 0) : all, query, toNotification),
    async markRead(id) {
      // What the owner has read needs no saying.
      const { numUpdatedRows } = await commit((trx) =>
        trx
          .updateTable('notifications')
          .set({ read: 1, announced: Date.now() })
          .where((row) => (id ? row('id', '=', id) : row('read', '=', 0)))
          .executeTakeFirst(),
      );
      bus.publish('notifications');
      return !id || numUpdatedRows > 0;
    },
    async clearedAt(outlet) {
      return (
        (await db.selectFrom('notifications').select(outlet).orderBy(outlet, 'desc').limit(1).executeTakeFirst())?.[
          outlet
        ] ?? 0
      );
    },
    async backlog(outlet) {
      const pending = db.selectFrom('notifications').where(outlet, '=', 0);
      const reminders = pending.select('seq').where('kind', '=', 'reminder').orderBy('seq');
      const heldBack =
        outlet === 'announced' && (await reminders.limit(1).offset(REMINDERS_AT_ONCE).executeTakeFirst());
      const waiting = heldBack ? pending.where('seq', '<', heldBack.seq) : pending;
      const { count, last } = await waiting
        .select(({ fn }) => [fn.countAll<number>().as('count'), fn.max('seq').as('last')])
        .executeTakeFirstOrThrow();
      const rows = await waiting
        .selectAll()
        .where('seq', '<=', last)
        .orderBy((row) => row('kind', '=', 'reminder'), 'desc')
        .orderBy('seq', 'desc')
        .limit(BACKLOG_SAMPLE)
        .execute();
      return {
        count,
        latest: rows.sort((a, b) => a.seq - b.seq).map(toNotification),
        async clear(through = commit) {
          await through((trx) =>
            trx
              .updateTable('notifications')
              .set(outlet, Date.now())
              .where(outlet, '=', 0)
              .where('seq', '<=', last)
              .execute(),
          );
        },
      };
    },
  };
}
