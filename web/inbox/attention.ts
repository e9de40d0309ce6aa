import type { SessionSummary } from '../../src/protocol/support.ts';

/** The visitor is owed something by a person. */
export const needsAttention = ({ status, waiting_since, unread }: SessionSummary): boolean =>
  status === 'escalated' && (waiting_since !== null || unread > 0);

/** Whether a change is worth interrupting the operator `me` for: a new arrival, or new words that are theirs to answer. */
export function isNews(now: SessionSummary, before: SessionSummary | undefined, me: string): boolean {
  if (!needsAttention(now) || (now.assignee !== null && now.assignee !== me)) return false;
  if (before?.status !== 'escalated') return now.assignee === null;
  return now.unread > before.unread;
}
