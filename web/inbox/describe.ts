import type { HandoverReason, SessionSummary } from '../../src/protocol/support.ts';

export const REASONS: Record<HandoverReason, string> = {
  asked: 'Asked for a person',
  stuck: 'The bot could not help',
  model_failed: 'The model failed',
  budget_spent: 'The day’s budget is spent',
  operator: 'Taken from the bot',
};

export const nameOf = ({ visitor, email, session_id }: SessionSummary): string =>
  visitor?.name || visitor?.email || email || `Visitor ${session_id.slice(0, 4).toUpperCase()}`;

export const previewOf = ({ preview }: SessionSummary): string => preview.replaceAll('**', '') || 'No messages yet';

/** Such as "now", "5 min" or "3 d". */
export function ageOf(at: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} min`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 60 / 24)} d`;
}
