import type { Generated, Kysely } from 'kysely';

export interface ChatTables {
  sessions: { id: string; name: string; created_at: string; last_active_at: string };
  messages: {
    /** Gives the order, and is never reused. */
    id: Generated<number>;
    session_id: string;
    /**
     * A `tool` row holds a call together with its result, so that neither can be left without the other.
     * An `event` is something that the model is told and the owner did not say, such as a notification.
     */
    role: 'user' | 'assistant' | 'tool' | 'event';
    text: string;
    /** On a `tool` row, the call as JSON: `{id, name, args}`. */
    call: string | null;
    /** 1 when the text came from someone other than the owner or the model. */
    untrusted: Generated<number>;
    created_at: string;
  };
}

export async function createChats({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('sessions')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('created_at', 'text', (column) => column.notNull())
    .addColumn('last_active_at', 'text', (column) => column.notNull())
    .execute();
  await schema.createIndex('sessions_by_activity').on('sessions').column('last_active_at').execute();
  await schema
    .createTable('messages')
    .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('session_id', 'text', (column) => column.notNull().references('sessions.id').onDelete('cascade'))
    .addColumn('role', 'text', (column) => column.notNull())
    .addColumn('text', 'text', (column) => column.notNull())
    .addColumn('call', 'text')
    .addColumn('untrusted', 'integer', (column) => column.notNull().defaultTo(0))
    .addColumn('created_at', 'text', (column) => column.notNull())
    .execute();
  await schema.createIndex('messages_by_session').on('messages').columns(['session_id', 'id', 'role']).execute();
}
