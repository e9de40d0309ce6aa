import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';
import type { Bot } from '../protocol/bots.ts';
import type { HandoverReason } from '../protocol/support.ts';
import { messagesOf, nameOf, type Session } from './session-rows.ts';

export const REMIND_AFTER_MS = 5 * 60_000;

const WHY: Partial<Record<HandoverReason, string>> = {
  stuck: 'The bot could not help.',
  model_failed: 'The model failed.',
  budget_spent: "Today's token budget is spent.",
};

/** Notifies the owner of a visitor who waits for a person, and sets the time to look again. It may be read aloud. */
export async function tellOwner(
  { notify, queue }: Pick<Core, 'notify' | 'queue'>,
  trx: Database,
  session: Session,
  bot: Bot,
  error?: string | null,
): Promise<void> {
  const last = await messagesOf(trx, session.id)
    .where('role', '=', 'visitor')
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  const words = last && /^.{0,160}/su.exec(last.text.replace(/\s+/g, ' ').trim())?.[0];
  const sentences = [
    `At ${bot.name}, ${nameOf(session)} is ${session.reminded ? 'still ' : ''}waiting for a person.`,
    !session.reminded && session.reason && WHY[session.reason],
    error,
    words && `They wrote: “${words}”`,
  ];
  await notify(trx, 'escalation', sentences.filter(Boolean).join(' '));
  if (!session.reminded) await queue.enqueue(trx, 'visitor-reminders', session.id, Date.now() + REMIND_AFTER_MS);
}
