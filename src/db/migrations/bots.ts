import type { Kysely } from 'kysely';
import { type Listed, listedTable, notNull, ofBot } from './listed-table.ts';

export interface BotTables {
  /** `fields` is the JSON of everything else about the bot. */
  bots: Listed & { companion: number; fields: string };
  token_usage: { bot_id: string; day: string; pool: 'triggers' | 'visitors'; tokens: number };
  api_keys: Listed & { name: string; role: 'admin' | 'operator' | 'metrics'; hash: string };
}

export async function createBots(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'bots')
    .addColumn('companion', 'integer', notNull)
    .addColumn('fields', 'text', notNull)
    .execute();
  await db.schema
    .createTable('token_usage')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('day', 'text', notNull)
    .addColumn('pool', 'text', notNull)
    .addColumn('tokens', 'bigint', notNull)
    .addPrimaryKeyConstraint('token_usage_key', ['bot_id', 'day', 'pool'])
    .execute();
  await listedTable(db, 'api_keys')
    .addColumn('name', 'text', notNull)
    .addColumn('role', 'text', notNull)
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .execute();
}
