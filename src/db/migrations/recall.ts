import { type Kysely, sql } from 'kysely';
import { isPostgres } from '../is-postgres.ts';
import { notNull } from './listed-table.ts';

export interface RecallTables {
  /** Messages that are new or changed, and not in the search index yet. */
  recall_backlog: { message_id: number };
  /** `at` is the chat's `last_active_at` when it was summarised. `text` is empty if there was nothing to say. */
  chat_summaries: { session_id: string; at: string; text: string };
}

/** The search collection of the owner's chats. A source is a chat's id, and a key is `<message id>.<part>`. */
export const CHATS_COLLECTION = 'chats';

export async function createRecall(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('recall_backlog')
    .addColumn('message_id', 'integer', (column) => column.primaryKey().references('messages.id').onDelete('cascade'))
    .execute();
  await db.schema
    .createTable('chat_summaries')
    .addColumn('session_id', 'text', (column) => column.primaryKey().references('sessions.id').onDelete('cascade'))
    .addColumn('at', 'text', notNull)
    .addColumn('text', 'text', notNull)
    .execute();
  await db.schema.createIndex('chat_summaries_by_time').on('chat_summaries').column('at').execute();

  // Triggers, so that the index follows the table whoever writes to it.
  const remember = `insert into recall_backlog (message_id)
    select new.id where new.role in ('user', 'assistant') on conflict do nothing;`;
  const forget = `delete from search_entries
    where collection = (select id from search_collections where name = '${CHATS_COLLECTION}')
      and source = old.session_id and substr(key, 1, 24) between old.id || '.' and old.id || '/';`;
  for (const [name, event, body] of [
    ['message_added', 'insert', remember],
    ['message_changed', 'update of text', `${forget} ${remember}`],
    ['message_removed', 'delete', forget],
  ]) {
    const trigger = `create trigger ${name} after ${event} on messages for each row`;
    const statement = isPostgres(db)
      ? `create function ${name}() returns trigger language plpgsql set enable_seqscan = off
          as $$ begin ${body} return null; end $$;
        ${trigger} execute function ${name}()`
      : `${trigger} begin ${body} end`;
    await sql.raw(statement).execute(db);
  }
}
