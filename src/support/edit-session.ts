import { type RawBuilder, sql } from 'kysely';
import type { Core } from '../core.ts';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Bot } from '../protocol/bots.ts';
import type { HandoverReason } from '../protocol/support.ts';
import { HttpError } from '../server/http-error.ts';
import type { Outbox } from '../webhooks/open-outbox.ts';
import { formatTranscript } from './format-transcript.ts';
import { type Effect, handover, type Move } from './handover.ts';
import {
  getSession,
  lastSaid,
  type MessageRow,
  messagesOf,
  SESSIONS_TOPIC,
  type Session,
  topicOf,
} from './session-rows.ts';
import { tellOwner } from './tell-owner.ts';

type NewMessage = Pick<MessageRow, 'role' | 'text'> & Partial<Pick<MessageRow, 'operator' | 'sources' | 'client_id'>>;

/** What a move's effects need to know. */
interface Cause {
  /** The visitor's message. */
  message?: NewMessage;
  reason?: HandoverReason;
  /** For the owner: what went wrong. */
  error?: string | null;
}

/** One conversation, inside one transaction. */
export interface Edit {
  trx: Database;
  /** Changes to it are stored at the end. */
  session: Session;
  append(message: NewMessage): Promise<MessageRow>;
  /** The only way to change who has the conversation. Fails with a 409 when another operator does. */
  move(move: Move, cause?: Cause): Promise<void>;
}

/** `commit` is for a job, which must store under its lease. */
export type EditSession = <Result>(
  target: Pick<Session, 'id' | 'bot_id'>,
  work: (edit: Edit) => Promise<Result>,
  commit?: Commit,
) => Promise<Result>;

const TRANSCRIPT_MESSAGES = 20;
const PREVIEW = /^.{0,200}/su;

export const nextPlace = (column: 'seq' | 'activity'): RawBuilder<number> =>
  sql`(select coalesce(max(${sql.ref(column)}), 0) + 1 from visitor_sessions)`;

export function createEditSession(core: Core, outbox: Outbox): EditSession {
  function begin(trx: Database, session: Session, bot: Bot): Edit {
    const { id } = session;

    async function append(message: NewMessage, outcome: MessageRow['outcome'] = null): Promise<MessageRow> {
      session.updated_at = new Date().toISOString();
      if (message.role !== 'event') session.preview = PREVIEW.exec(message.text.trim())?.[0] ?? '';
      if (message.role === 'visitor') session.unread++;
      return trx
        .insertInto('visitor_messages')
        .values({ ...message, outcome, session_id: id, seq: ++session.last_seq, at: session.updated_at })
        .returningAll()
        .executeTakeFirstOrThrow();
    }

    async function send(event: Effect, content?: object): Promise<void> {
      if (!bot.handoff_webhook_url) return;
      const body = { event, bot_id: bot.id, session_id: id, ...content, at: Date.now() };
      await outbox.send(trx, { botId: bot.id, url: bot.handoff_webhook_url, orderKey: id, sessionId: id, body });
    }

    /** An answer that the bot is still writing finds its question closed, and is dropped. */
    async function silenceBot(outcome: MessageRow['outcome']): Promise<void> {
      const messages = trx.updateTable('visitor_messages').where('session_id', '=', id);
      await messages.set({ outcome }).where('outcome', '=', 'pending').execute();
      Object.assign(session, { misses: 0, acted: 0 });
    }

    const effects: Record<Effect, (cause: Cause) => Promise<unknown>> = {
      async ask_bot({ message }) {
        await append(message as NewMessage, 'pending');
        await core.queue.enqueue(trx, 'visitor-answers', id);
      },
      async visitor_message({ message }) {
        const { text, at } = await append(message as NewMessage, 'escalated');
        session.waiting_since ??= at;
        await send('visitor_message', { text });
      },
      async escalated({ reason = 'operator', error }) {
        const unanswered = await messagesOf(trx, id).where('outcome', '=', 'pending').orderBy('seq').execute();
        await silenceBot('escalated');
        const { at } = await append({ role: 'event', text: 'escalated' });
        Object.assign(session, { reason, waiting_since: at, reminded: 0 });
        const said = await lastSaid(trx, id, TRANSCRIPT_MESSAGES);
        await send('escalated', { transcript: formatTranscript(said) });
        // Nobody would ever answer those that the transcript has no room for.
        for (const { seq, text } of unanswered) if (seq < (said[0]?.seq ?? 0)) await send('visitor_message', { text });
        if (reason !== 'operator') await tellOwner(core, trx, session, bot, error);
      },
      joined: () => append({ role: 'event', text: 'joined', operator: session.assignee }),
      async resolved() {
        await silenceBot('bot');
        const { seq } = await append({ role: 'event', text: 'resolved' });
        Object.assign(session, { waiting_since: null, unread: 0, operator_read_seq: seq });
        await send('resolved');
      },
    };

    async function move(made: Move, cause: Cause = {}): Promise<void> {
      const result = handover({ status: session.status, assignee: session.assignee }, made);
      if (result === 'taken') {
        throw new HttpError(409, `${session.assignee} has this conversation. Send "force": true to take it from them.`);
      }
      Object.assign(session, result.next);
      for (const effect of result.effects) await effects[effect](cause);
    }

    return { trx, session, append, move };
  }

  return async ({ id, bot_id }, work, commit = core.commit) => {
    const bot = await core.bots.get(bot_id);
    const { result, changed } = await commit(async (trx) => {
      const before = await getSession(trx, id);
      const session = { ...before };
      const result = await work(begin(trx, session, bot));
      const changes = Object.entries(session).filter(([column, value]) => value !== before[column as keyof Session]);
      if (changes.length) {
        const order = session.last_seq > before.last_seq && { activity: nextPlace('activity') };
        const update = trx.updateTable('visitor_sessions').set({ ...Object.fromEntries(changes), ...order });
        await update.where('id', '=', id).execute();
      }
      return { result, changed: changes.length > 0 };
    });
    if (changed) for (const topic of [topicOf(id), SESSIONS_TOPIC]) core.bus.publish(topic, id);
    return result;
  };
}
