import type { Bots } from '../bots/bots.ts';
import type { SessionSummary } from '../protocol/support.ts';
import { type Session, visitorOf } from './session-rows.ts';

export const SUMMARY_COLUMNS = [
  'id',
  'bot_id',
  'status',
  'reason',
  'assignee',
  'visitor',
  'email',
  'preview',
  'unread',
  'waiting_since',
  'last_seq',
  'created_at',
  'updated_at',
] as const;

/** Conversations as operators see them. */
export async function summarise(
  bots: Bots,
  sessions: Pick<Session, (typeof SUMMARY_COLUMNS)[number]>[],
): Promise<SessionSummary[]> {
  const names = new Map<string, string | undefined>();
  for (const { bot_id } of sessions) {
    if (!names.has(bot_id)) names.set(bot_id, (await bots.find(bot_id))?.name);
  }
  return sessions.map((session) => ({
    session_id: session.id,
    bot_id: session.bot_id,
    bot_name: names.get(session.bot_id) ?? '',
    status: session.status,
    reason: session.reason,
    assignee: session.assignee,
    visitor: visitorOf(session),
    email: session.email,
    preview: session.preview,
    unread: session.unread,
    waiting_since: session.waiting_since,
    last_seq: session.last_seq,
    created_at: session.created_at,
    updated_at: session.updated_at,
  }));
}
