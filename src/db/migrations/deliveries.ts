import type { Generated, Kysely } from 'kysely';
import type { Delivery } from '../../protocol/deliveries.ts';
import { type Listed, listedTable, notNull, ofBot } from './listed-table.ts';

export interface DeliveryTables {
  deliveries: Listed & {
    bot_id: string;
    url: string;
    order_key: string;
    session_id: string | null;
    event: string;
    status: Delivery['status'];
    /** Milliseconds since 1970. Of the pending events of one key, only the one whose turn it is has a time. */
    due_at: number | null;
    attempts: Generated<number>;
    /** Since it was stored or last redelivered. */
    failures: Generated<number>;
    /** JSON. */
    attempt_log: Generated<string>;
    body: string;
  };
}

export async function createDeliveries(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'deliveries')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('url', 'text', notNull)
    .addColumn('order_key', 'text', notNull)
    .addColumn('session_id', 'text')
    .addColumn('event', 'text', notNull)
    .addColumn('status', 'text', notNull)
    .addColumn('due_at', 'bigint')
    .addColumn('attempts', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('failures', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('attempt_log', 'text', (column) => column.notNull().defaultTo('[]'))
    .addColumn('body', 'text', notNull)
    .execute();
  const indexes = {
    bot: ['bot_id', 'seq'],
    session: ['session_id', 'seq'],
    key: ['order_key', 'status', 'seq'],
    status: ['status', 'seq'],
    due: ['url', 'due_at'],
  };
  for (const [name, columns] of Object.entries(indexes)) {
    await db.schema.createIndex(`deliveries_by_${name}`).on('deliveries').columns(columns).execute();
  }
}
