import type { Database } from '../../db/schema.ts';
import type { Queue } from '../../queue/queue.ts';
import { clausesOf } from './clauses-of.ts';
import { plainLesson } from './plain-lesson.ts';
import { hasOneAnswer, topicMeant, topicOf } from './topic-of.ts';
import { shareIn } from './wording.ts';

export const LEARNING_QUEUE = 'learn-facts';

/** A message that is still to be read for facts. */
export interface Unread {
  id: number;
  /** Those that have been settled are empty. */
  clauses: string[];
}

/** The owner's messages that have not been read for facts yet. */
export interface Unlearned {
  /** Lists those written since the last call, and asks for a job for each of their chats. */
  collect(): Promise<void>;
  /** Runs a write whose messages are never to be read. */
  passOver<Result>(write: () => Promise<Result>): Promise<Result>;
  /** The oldest of a chat. */
  inChat(chatId: string, most: number): Promise<Unread[]>;
  markRead(ids: number[]): Promise<void>;
  /**
   * Strikes out the clauses that say what `text` does, because memory has had a later word on it. This is what keeps
   * a deleted fact from coming back, and it keeps nothing of the fact.
   */
  settle(text: string, options: { share: number; before?: number }): Promise<void>;
}

export function unlearned(trx: Database, queue: Queue): Unlearned {
  const waiting = trx
    .selectFrom('unlearned_messages')
    // A cross join keeps SQLite from starting at the long table.
    .crossJoin('messages')
    .whereRef('messages.id', '=', 'message_id')
    .select(['messages.id', 'text', 'settled']);

  function toUnread({ id, text, settled }: { id: number; text: string; settled: string }): Unread {
    const struck: number[] = JSON.parse(settled);
    return { id, clauses: clausesOf(text).map((clause, at) => (struck.includes(at) ? '' : clause)) };
  }

  async function advance(): Promise<void> {
    const last = await trx.selectFrom('messages').select('id').orderBy('id', 'desc').limit(1).executeTakeFirst();
    const message_id = last?.id ?? 0;
    await trx
      .insertInto('learning_cursor')
      .values({ id: 1, message_id })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet({ message_id }).where('learning_cursor.message_id', '<', message_id),
      )
      .execute();
  }

  async function collect(): Promise<void> {
    const fresh = trx
      .selectFrom('messages')
      .where('id', '>', trx.selectFrom('learning_cursor').select('message_id'))
      .where('role', '=', 'user')
      .where('untrusted', '=', 0);
    await trx.insertInto('unlearned_messages').columns(['message_id']).expression(fresh.select('id')).execute();
    const chats = new Set((await fresh.select('session_id').execute()).map(({ session_id }) => session_id));
    for (const chatId of chats) await queue.enqueue(trx, LEARNING_QUEUE, chatId);
    await advance();
  }

  return {
    collect,
    async passOver(write) {
      await collect();
      const result = await write();
      await advance();
      return result;
    },
    inChat: async (chatId, most) =>
      (await waiting.where('session_id', '=', chatId).orderBy('message_id').limit(most).execute()).map(toUnread),
    markRead: async (ids) => void (await trx.deleteFrom('unlearned_messages').where('message_id', 'in', ids).execute()),
    async settle(text, { share, before = Number.MAX_SAFE_INTEGER }) {
      await collect();
      const topic = topicOf(text) ?? topicMeant(text);
      function onTopic(clause: string): boolean {
        const lesson = topic && hasOneAnswer(topic) ? plainLesson(clause) : undefined;
        return !!lesson && topic === ('fact' in lesson ? topicOf(lesson.fact) : topicMeant(lesson.forget));
      }
      const says = (clause: string): boolean => shareIn(text, clause) >= share || onTopic(clause);
      const rows = await waiting.where('message_id', '<', before).execute();
      for (const { id, clauses } of rows.map(toUnread)) {
        if (!clauses.some((clause) => clause && says(clause))) continue;
        const settled = JSON.stringify(clauses.flatMap((clause, at) => (!clause || says(clause) ? at : [])));
        await trx.updateTable('unlearned_messages').set({ settled }).where('message_id', '=', id).execute();
      }
    },
  };
}
