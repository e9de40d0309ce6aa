import type { Kysely } from 'kysely';
import { type Listed, listedTable, notNull, ofBot } from './listed-table.ts';

export interface ActionTables {
  /** `fields` is the JSON of everything else about the action, its secret headers included. */
  actions: Listed & { bot_id: string; name: string; fields: string };
}

export async function createActions(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'actions')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('name', 'text', notNull)
    .addColumn('fields', 'text', notNull)
    .addUniqueConstraint('actions_name', ['bot_id', 'name'])
    .execute();
}
