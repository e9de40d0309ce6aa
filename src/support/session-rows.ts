import type { Selectable } from 'kysely';
import type { Database, Tables } from '../db/schema.ts';
import type { ChatMessage, SessionSummary } from '../protocol/support.ts';
import { HttpError } from '../server/http-error.ts';

export type Session = Selectable<Tables['visitor_sessions']>;
export type MessageRow = Selectable<Tables['visitor_messages']>;

/** Every change is published on this topic with the conversation's id, and on the conversation's own topic. */
export const SESSIONS_TOPIC = 'visitor_sessions';
export const topicOf = (id: string): string => `${SESSIONS_TOPIC} ${id}`;

export const noSession = (): HttpError => new HttpError(404, 'There is no conversation with this id.');

export const findSession = (db: Database, id: string): Promise<Session | undefined> =>
  db.selectFrom('visitor_sessions').selectAll().where('id', '=', id).executeTakeFirst();

/** Fails with a 404. */
export const getSession = async (db: Database, id: string): Promise<Session> =>
  (await findSession(db, id)) ?? Promise.reject(noSession());

export const messagesOf = (db: Database, id: string) =>
  db.selectFrom('visitor_messages').selectAll().where('session_id', '=', id);

export const toMessage = ({ seq, role, text, at, operator, sources, client_id }: MessageRow): ChatMessage => ({
  seq,
  role,
  text,
  at,
  operator,
  sources: JSON.parse(sources ?? '[]'),
  client_id,
});

/** The messages after `after`, up to the last that this row knows of, so that they agree with its status. */
export async function messagesAfter(
  db: Database,
  session: Pick<Session, 'id' | 'last_seq'>,
  after: number,
): Promise<ChatMessage[]> {
  if (after >= session.last_seq) return [];
  const range = messagesOf(db, session.id).where('seq', '>', after).where('seq', '<=', session.last_seq);
  return (await range.orderBy('seq').execute()).map(toMessage);
}

/** The last things that were said, oldest first. */
export async function lastSaid(db: Database, id: string, most: number): Promise<MessageRow[]> {
  return (await messagesOf(db, id).where('role', '!=', 'event').orderBy('seq', 'desc').limit(most).execute()).reverse();
}

/** The same, with an `event` wherever a request was resolved. */
export async function lastSaidOrResolved(db: Database, id: string, most: number): Promise<MessageRow[]> {
  const rows = messagesOf(db, id).where((row) => row.or([row('role', '!=', 'event'), row('text', '=', 'resolved')]));
  return (await rows.orderBy('seq', 'desc').limit(most).execute()).reverse();
}

/** The `seq` of each visitor's message that the bot has yet to answer. */
export async function pendingQuestions(db: Database, id: string): Promise<number[]> {
  const rows = await messagesOf(db, id).clearSelect().select('seq').where('outcome', '=', 'pending').execute();
  return rows.map(({ seq }) => seq);
}

export const visitorOf = ({ visitor }: Pick<Session, 'visitor'>): SessionSummary['visitor'] =>
  JSON.parse(visitor ?? 'null');

/** How to speak of the visitor. A name that their site has not signed is only their own claim. */
export function nameOf(session: Session): string {
  const visitor = visitorOf(session);
  return (visitor?.verified && visitor.name) || 'a visitor';
}
