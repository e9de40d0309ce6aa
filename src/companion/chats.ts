import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Message, ToolCall } from '../agent/language-model.ts';
import { eraseDeleted } from '../db/erase-deleted.ts';
import type { Database, Tables } from '../db/schema.ts';
import type { Session, TranscriptLine } from '../protocol/sessions.ts';
import { titleOf, UNTITLED } from './title-of.ts';

export interface Chat {
  id: string;
  name: string;
}

export interface NewMessage {
  role: Tables['messages']['role'];
  text: string;
  call?: ToolCall;
  untrusted?: boolean;
}

export interface ChatEvents {
  renamed: [Chat];
  /** A message has been stored, changed or removed. */
  written: [id: string];
  /** Before the chat's rows are removed. */
  deleting: [id: string];
  deleted: [id: string];
}

export interface Chats {
  events: EventEmitter<ChatEvents>;
  list(): Promise<Session[]>;
  find(id: string): Promise<Chat | undefined>;
  /** The latest chat, if nothing has been said in it and nobody has named it. */
  findUnused(): Promise<Chat | undefined>;
  create(name?: string): Promise<Chat>;
  rename(id: string, name: string): Promise<void>;
  delete(id: string): Promise<void>;
  transcript(id: string): Promise<TranscriptLine[]>;
  /** The recent messages, as a model takes them, without those in `except`. */
  history(id: string, except?: number[]): Promise<Message[]>;
  /** Stores a message, in place of those in `replacing`, and returns its id. */
  append(id: string, message: NewMessage, replacing?: number[]): Promise<number>;
  /** Changes a message's text; an empty text removes the message. */
  rewrite(messageId: number, text: string, untrusted?: boolean): Promise<void>;
}

/** A model gets the last 200 to 300 messages. The window moves in steps, so that its start stays cacheable. */
const HISTORY_MESSAGES = 200;
const HISTORY_STEP = 100;
const DELETE_STEP = 20;

/** `eraseFromSearch` takes a whole chat out of the search index, which is far quicker than a message at a time. */
export function createChats(db: Database, eraseFromSearch: (id: string) => Promise<unknown>): Chats {
  const events = new EventEmitter<ChatEvents>();
  const messagesOf = (id: string) => db.selectFrom('messages').where('session_id', '=', id);
  const sessions = db
    .selectFrom('sessions')
    .select(['id', 'name', 'created_at', 'last_active_at'])
    .select(({ selectFrom }) =>
      selectFrom('messages')
        .select(({ fn }) => fn.countAll<number>().as('count'))
        .whereRef('session_id', '=', 'sessions.id')
        .where('role', 'in', ['user', 'assistant'])
        .$asScalar()
        .$notNull()
        .as('message_count'),
    )
    .orderBy('last_active_at', 'desc');

  let lastStamp = 0;
  /** Never the same twice, so that chats made within one millisecond keep their order. */
  function stamp(): string {
    lastStamp = Math.max(Date.now(), lastStamp + 1);
    return new Date(lastStamp).toISOString();
  }

  return {
    events,
    list: () => sessions.execute(),
    find: (id) => db.selectFrom('sessions').select(['id', 'name']).where('id', '=', id).executeTakeFirst(),
    async findUnused() {
      const latest = await sessions.limit(1).executeTakeFirst();
      return latest?.name === UNTITLED && latest.message_count === 0 ? { id: latest.id, name: UNTITLED } : undefined;
    },
    async create(name = UNTITLED) {
      const chat = { id: randomUUID(), name };
      const now = stamp();
      await db
        .insertInto('sessions')
        .values({ ...chat, created_at: now, last_active_at: now })
        .execute();
      return chat;
    },
    async rename(id, name) {
      await db.updateTable('sessions').set({ name }).where('id', '=', id).execute();
      events.emit('renamed', { id, name });
    },
    async delete(id) {
      events.emit('deleting', id);
      const unindexed = db.deleteFrom('recall_backlog').where('message_id', 'in', messagesOf(id).select('id'));
      await unindexed.execute();
      await eraseFromSearch(id);
      const some = db.deleteFrom('messages').where('id', 'in', messagesOf(id).select('id').limit(DELETE_STEP));
      while ((await some.executeTakeFirst()).numDeletedRows > 0) await setImmediate();
      await db.deleteFrom('sessions').where('id', '=', id).execute();
      await eraseDeleted(db);
      events.emit('deleted', id);
    },
    async transcript(id) {
      const rows = await messagesOf(id).select(['role', 'text', 'call']).orderBy('id').execute();
      return rows.map(({ role, text, call }) =>
        role === 'tool'
          ? { role: 'event', text: `${JSON.parse(call ?? '{}').name}: ${text.slice(0, 300)}` }
          : { role, text },
      );
    },
    async history(id, except = []) {
      const { count } = await messagesOf(id).select(db.fn.countAll<number>().as('count')).executeTakeFirstOrThrow();
      const skipped = Math.max(0, Math.floor((count - HISTORY_MESSAGES) / HISTORY_STEP) * HISTORY_STEP);
      const rows = await messagesOf(id)
        .select(['id', 'role', 'text', 'call', 'untrusted'])
        .orderBy('id', 'desc')
        .limit(count - skipped)
        .execute();
      const messages: Message[] = [];
      for (const { role, text, ...row } of rows.reverse().filter((kept) => !except.includes(kept.id))) {
        const untrusted = row.untrusted === 1;
        if (role !== 'tool') {
          messages.push({ role: role === 'event' ? 'user' : role, text, untrusted });
          continue;
        }
        // Some servers give every call the same id, and others refuse a history in which one repeats.
        const call: ToolCall = { ...JSON.parse(row.call ?? '{}'), id: `call${String(row.id).padStart(5, '0')}` };
        const last = messages.at(-1);
        if (last?.role === 'assistant') last.calls = [call];
        else messages.push({ role: 'assistant', text: '', calls: [call] });
        messages.push({ role, callId: call.id, name: call.name, text, untrusted });
      }
      return messages;
    },
    async append(id, { role, text, call, untrusted }, replacing = []) {
      const now = stamp();
      const { messageId, name } = await db.transaction().execute(async (trx) => {
        const chat = await trx.selectFrom('sessions').select('name').where('id', '=', id).executeTakeFirst();
        if (!chat) throw new Error('This chat has been deleted.');
        const replaced = replacing.length
          ? await trx.deleteFrom('messages').where('id', 'in', replacing).returning('text').execute()
          : [];
        const untitled = chat.name === UNTITLED || replaced.some((row) => titleOf(row.text) === chat.name);
        const name = role === 'user' && untitled ? titleOf(text) : undefined;
        await trx.updateTable('sessions').set({ last_active_at: now, name }).where('id', '=', id).execute();
        const row = await trx
          .insertInto('messages')
          .values({
            session_id: id,
            role,
            text,
            call: call && JSON.stringify(call),
            untrusted: Number(!!untrusted),
            created_at: now,
          })
          .returning('id')
          .executeTakeFirstOrThrow();
        return { messageId: row.id, name };
      });
      if (name) events.emit('renamed', { id, name });
      events.emit('written', id);
      return messageId;
    },
    async rewrite(messageId, text, untrusted) {
      const changes = { text, untrusted: untrusted ? 1 : undefined };
      const row = await (text
        ? db.updateTable('messages').set(changes).where('id', '=', messageId).returning('session_id')
        : db.deleteFrom('messages').where('id', '=', messageId).returning('session_id')
      ).executeTakeFirst();
      if (row) events.emit('written', row.session_id);
    },
  };
}
