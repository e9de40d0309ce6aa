import type { Generated, Kysely } from 'kysely';
import { type Listed, listedTable, notNull } from './listed-table.ts';

export interface NotificationTables {
  notifications: Listed & {
    kind: string;
    text: string;
    read: Generated<number>;
    /** Each is 0 until its outlet has dealt with the notification, and then that time in milliseconds since 1970. */
    shown: Generated<number>;
    announced: Generated<number>;
    mailed: Generated<number>;
  };
}

export async function createNotifications(db: Kysely<unknown>): Promise<void> {
  let table = listedTable(db, 'notifications').addColumn('kind', 'text', notNull).addColumn('text', 'text', notNull);
  const flags = ['read', 'shown', 'announced', 'mailed'];
  for (const flag of flags) {
    table = table.addColumn(flag, 'integer', (column) => column.notNull().defaultTo(0));
  }
  await table.execute();
  for (const flag of flags) {
    await db.schema.createIndex(`notifications_by_${flag}`).on('notifications').columns([flag, 'seq']).execute();
  }
}
