import type { ColumnDefinitionBuilder, Generated, Kysely } from 'kysely';
import type { ChatMessage, HandoverReason, SessionStatus } from '../../protocol/support.ts';
import { notNull, ofBot } from './listed-table.ts';

export interface SupportTables {
  visitor_sessions: {
    id: string;
    /** The order in which conversations began. */
    seq: number;
    /** The order of their last messages. */
    activity: number;
    bot_id: string;
    token_hash: string;
    status: SessionStatus;
    reason: HandoverReason | null;
    assignee: string | null;
    /** JSON. */
    visitor: string | null;
    email: string | null;
    preview: string;
    waiting_since: string | null;
    last_seq: Generated<number>;
    unread: Generated<number>;
    operator_read_seq: Generated<number>;
    visitor_read_seq: Generated<number>;
    mailed_seq: Generated<number>;
    /** How many answers in a row said that the bot does not know. */
    misses: Generated<number>;
    /** 1 once the answer under way has begun a tool that must not be run twice. */
    acted: Generated<number>;
    /** 1 once the owner has been told again of this handover. */
    reminded: Generated<number>;
    created_at: string;
    updated_at: string;
  };
  visitor_messages: {
    session_id: string;
    seq: number;
    role: ChatMessage['role'];
    text: string;
    operator: string | null;
    /** JSON. */
    sources: string | null;
    client_id: string | null;
    /** What came of a visitor's message: `pending` until the bot has answered it or a person has it. */
    outcome: 'pending' | 'bot' | 'escalated' | null;
    answer_seq: number | null;
    at: string;
  };
  /** The last day's mails to visitors, for the limit on each address. `mailbox` is a hash. */
  visitor_mails: { mailbox: string; at: number };
  /** Recent calls that a rate limit counts, numbered for each key. `key` is a hash. */
  visitor_uses: { key: string; number: number; at: number };
}

const counter = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo(0);

export async function createSupport({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('visitor_sessions')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('seq', 'integer', notNull)
    .addColumn('activity', 'integer', notNull)
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('token_hash', 'text', notNull)
    .addColumn('status', 'text', notNull)
    .addColumn('reason', 'text')
    .addColumn('assignee', 'text')
    .addColumn('visitor', 'text')
    .addColumn('email', 'text')
    .addColumn('preview', 'text', notNull)
    .addColumn('waiting_since', 'text')
    .addColumn('last_seq', 'integer', counter)
    .addColumn('unread', 'integer', counter)
    .addColumn('operator_read_seq', 'integer', counter)
    .addColumn('visitor_read_seq', 'integer', counter)
    .addColumn('mailed_seq', 'integer', counter)
    .addColumn('misses', 'integer', counter)
    .addColumn('acted', 'integer', counter)
    .addColumn('reminded', 'integer', counter)
    .addColumn('created_at', 'text', notNull)
    .addColumn('updated_at', 'text', notNull)
    .execute();
  await schema
    .createTable('visitor_messages')
    .addColumn('session_id', 'text', (column) => column.notNull().references('visitor_sessions.id').onDelete('cascade'))
    .addColumn('seq', 'integer', notNull)
    .addColumn('role', 'text', notNull)
    .addColumn('text', 'text', notNull)
    .addColumn('operator', 'text')
    .addColumn('sources', 'text')
    .addColumn('client_id', 'text')
    .addColumn('outcome', 'text')
    .addColumn('answer_seq', 'integer')
    .addColumn('at', 'text', notNull)
    .addPrimaryKeyConstraint('visitor_messages_key', ['session_id', 'seq'])
    .addUniqueConstraint('visitor_messages_once', ['session_id', 'role', 'client_id'])
    .execute();
  await schema
    .createTable('visitor_mails')
    .addColumn('mailbox', 'text', notNull)
    .addColumn('at', 'bigint', notNull)
    .execute();
  await schema
    .createTable('visitor_uses')
    .addColumn('key', 'text', notNull)
    .addColumn('number', 'integer', notNull)
    .addColumn('at', 'bigint', notNull)
    .addPrimaryKeyConstraint('visitor_uses_key', ['key', 'number'])
    .execute();
  const indexes = [
    ['visitor_sessions', 'seq'],
    ['visitor_sessions', 'bot_id', 'seq'],
    ['visitor_sessions', 'status', 'seq'],
    ['visitor_sessions', 'activity'],
    ['visitor_sessions', 'status', 'activity'],
    ['visitor_sessions', 'last_seq', 'created_at'],
    ['visitor_sessions', 'reason', 'updated_at'],
    ['visitor_uses', 'at'],
    ['visitor_messages', 'session_id', 'outcome', 'seq'],
    ['visitor_mails', 'mailbox', 'at'],
  ] as const;
  for (const [table, ...columns] of indexes) {
    await schema
      .createIndex(`${table}_by_${columns.join('_')}`)
      .on(table)
      .columns(columns)
      .execute();
  }
}
