import { hash, randomUUID } from 'node:crypto';
import type { Core } from '../core.ts';
import { eraseDeleted } from '../db/erase-deleted.ts';
import { newSecret } from '../db/new-id.ts';
import type { Database } from '../db/schema.ts';
import type { ChatMessage, CreatedSession, SessionSummary } from '../protocol/support.ts';
import { type Edit, type EditSession, nextPlace } from './edit-session.ts';
import type { Move } from './handover.ts';
import { MAIL_AFTER_MS } from './mail-replies.ts';
import { type MessageRow, messagesOf, SESSIONS_TOPIC, type Session, toMessage, topicOf } from './session-rows.ts';
import type { Count } from './visitor-limits.ts';

interface Written {
  text: string;
  client_id?: string | null;
}

/** What visitors and operators can do. Each is one transaction, with the events that it causes. */
export interface Conversations {
  create(botId: string, visitor: SessionSummary['visitor'], count: Count): Promise<CreatedSession>;
  /** Resolves to the message's `seq`. */
  visitorWrites(session: Session, message: Written, count: Count): Promise<number>;
  operatorWrites(session: Session, operator: string, message: Written): Promise<ChatMessage>;
  move(session: Session, move: Extract<Move, { type: 'escalate' | 'take_over' | 'resolve' }>): Promise<Session>;
  visitorReads(session: Session, seq?: number): Promise<Session>;
  operatorReads(session: Session, seq?: number): Promise<Session>;
  leaveEmail(session: Session, email: string | null, count: Count): Promise<Session>;
  /** With its events in the delivery log, which quote it. */
  delete(session: Session): Promise<void>;
}

/** What visitors see the owner as. */
export const OWNER = 'Owner';

export const hashToken = (token: string): string => hash('sha256', token);

/** The message that was stored under this `client_id` before. */
export async function findRepeat(
  db: Database,
  id: string,
  role: ChatMessage['role'],
  { client_id }: Written,
): Promise<MessageRow | undefined> {
  if (!client_id) return undefined;
  return messagesOf(db, id).where('role', '=', role).where('client_id', '=', client_id).executeTakeFirst();
}

const markAt = (mark: number, { last_seq }: Session, seq = last_seq): number => Math.max(mark, Math.min(seq, last_seq));

export function createConversations({ db, commit, queue, bus }: Core, edit: EditSession): Conversations {
  const change = (target: Session, work: (edit: Edit) => Promise<void>): Promise<Session> =>
    edit(target, async (editing) => {
      await work(editing);
      return editing.session;
    });

  const mailLater = ({ trx, session }: Edit): Promise<void> | undefined =>
    session.email ? queue.enqueue(trx, 'visitor-mail', session.id, Date.now() + MAIL_AFTER_MS) : undefined;

  return {
    async create(botId, visitor, count) {
      const created = { session_id: randomUUID(), token: newSecret('vtok') };
      const now = new Date().toISOString();
      await commit(async (trx) => {
        await count(trx);
        await trx
          .insertInto('visitor_sessions')
          .values({
            id: created.session_id,
            seq: nextPlace('seq'),
            activity: nextPlace('activity'),
            bot_id: botId,
            token_hash: hashToken(created.token),
            status: 'bot',
            visitor: visitor && JSON.stringify(visitor),
            preview: '',
            created_at: now,
            updated_at: now,
          })
          .execute();
      });
      bus.publish(SESSIONS_TOPIC, created.session_id);
      return created;
    },

    visitorWrites: (target, { text, client_id }, count) =>
      edit(target, async ({ trx, session, move }) => {
        const repeat = await findRepeat(trx, session.id, 'visitor', { text, client_id });
        if (repeat) return repeat.seq;
        await count(trx);
        await move({ type: 'visitor_writes' }, { message: { role: 'visitor', text, client_id } });
        return session.last_seq;
      }),

    operatorWrites: (target, operator, { text, client_id }) =>
      edit(target, async (editing) => {
        const { trx, session, move, append } = editing;
        const repeat = await findRepeat(trx, session.id, 'operator', { text, client_id });
        if (repeat) return toMessage(repeat);
        await move({ type: 'operator_writes', operator });
        const row = await append({ role: 'operator', text, client_id, operator });
        Object.assign(session, { waiting_since: null, unread: 0, operator_read_seq: row.seq });
        await mailLater(editing);
        return toMessage(row);
      }),

    move: (target, made) =>
      change(target, ({ move }) => move(made, made.type === 'escalate' ? { reason: 'asked' } : {})),

    visitorReads: (target, seq) =>
      change(target, async ({ session }) => {
        session.visitor_read_seq = markAt(session.visitor_read_seq, session, seq);
      }),

    operatorReads: (target, seq) =>
      change(target, async ({ trx, session }) => {
        session.operator_read_seq = markAt(session.operator_read_seq, session, seq);
        const later = messagesOf(trx, session.id).where('seq', '>', session.operator_read_seq);
        session.unread = (await later.where('role', '=', 'visitor').execute()).length;
      }),

    leaveEmail: (target, email, count) =>
      change(target, async (editing) => {
        await count(editing.trx);
        editing.session.email = email;
        await mailLater(editing);
      }),

    async delete({ id }) {
      await commit(async (trx) => {
        await trx.deleteFrom('visitor_sessions').where('id', '=', id).execute();
        await trx.deleteFrom('deliveries').where('session_id', '=', id).execute();
      });
      await eraseDeleted(db);
      for (const topic of [topicOf(id), SESSIONS_TOPIC]) bus.publish(topic, id);
    },
  };
}
