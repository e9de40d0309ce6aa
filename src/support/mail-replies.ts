import { hash } from 'node:crypto';
import type { Mailer } from '../apps/open-apps.ts';
import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';
import type { Job } from '../queue/queue.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import { findSession, messagesOf } from './session-rows.ts';

export const MAIL_AFTER_MS = 2 * 60_000;
const DAY_MS = 24 * 3600_000;
const GIVE_UP_AFTER_MS = 3 * DAY_MS;
const MAILS_A_DAY = 5;
const GAP_MS = 10 * 60_000;

/** The same for the spellings that usually reach one mailbox. */
const mailboxOf = (email: string): string => hash('sha256', email.toLowerCase().replace(/\+[^@]*|\.(?=.*@)/g, ''));

/** Counts one mail against an address's limit, over all conversations, or resolves to the time when there is room. */
async function reserve(trx: Database, mailbox: string, now: number): Promise<number | undefined> {
  await trx
    .deleteFrom('visitor_mails')
    .where('at', '<=', now - DAY_MS)
    .execute();
  const sent = await trx
    .selectFrom('visitor_mails')
    .select('at')
    .where('mailbox', '=', mailbox)
    .orderBy('at')
    .execute();
  const freeAt = Math.max((sent.at(-1)?.at ?? 0) + GAP_MS, (sent.at(-MAILS_A_DAY)?.at ?? 0) + DAY_MS);
  if (freeAt > now) return freeAt;
  await trx.insertInto('visitor_mails').values({ mailbox, at: now }).execute();
}

/**
 * The job that mails a visitor the replies that they have not read. Anyone can leave anyone's address, so a mail holds
 * only what operators and the owner wrote, and nothing of the visitor's.
 */
export async function mailReplies(
  { db, bots }: Pick<Core, 'db' | 'bots'>,
  mailer: Mailer,
  { key, commit }: Job,
): Promise<number | undefined> {
  const session = await findSession(db, key);
  const email = session?.email;
  if (!email || !mailer.isSetUp()) return undefined;
  const unread = await messagesOf(db, key)
    .where('role', '=', 'operator')
    .where('seq', '>', Math.max(session.visitor_read_seq, session.mailed_seq))
    .where('at', '>', new Date(Date.now() - GIVE_UP_AFTER_MS).toISOString())
    .orderBy('seq')
    .execute();
  if (!unread[0]) return undefined;
  const dueAt = Date.parse(unread[0].at) + MAIL_AFTER_MS;
  const [mailbox, now] = [mailboxOf(email), Date.now()];
  const later = dueAt > now ? dueAt : await commit((trx) => reserve(trx, mailbox, now));
  if (later) return later;

  const replies = unread.map(({ operator, text }) => `${operator}:\n${text}`).join('\n\n');
  const bot = (await bots.get(session.bot_id)).name.replace(/\s+/g, ' ');
  const mail = readPrompt(`support/mail-${/[іїєґ]/i.test(replies) ? 'uk' : 'en'}`, { bot, replies });
  const [subject = ''] = mail.split(/\r?\n/, 1);
  try {
    await mailer.send(email, subject, mail.slice(subject.length).trim());
  } catch (error) {
    // Otherwise the retries during an outage would use up the mailbox's whole day.
    await commit((trx) =>
      trx.deleteFrom('visitor_mails').where('mailbox', '=', mailbox).where('at', '=', now).execute(),
    );
    throw error;
  }
  const mailed_seq = unread.at(-1)?.seq;
  await commit((trx) => trx.updateTable('visitor_sessions').set({ mailed_seq }).where('id', '=', key).execute());
  return undefined;
}
