import type { ImapFlow, MailboxObject } from 'imapflow';
import { withinTime } from '../within-time.ts';
import { explainMailFailure } from './explain-mail-failure.ts';
import type { MailAccount } from './mail-account.ts';

export interface Inbox {
  imap: ImapFlow;
  folder: MailboxObject;
  signal: AbortSignal;
}

const TIME_LIMIT_MS = 25_000;
const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;

/** Opens the account's folder read-only, so that nothing can be marked as read. */
export async function withInbox<Result>(account: MailAccount, use: (inbox: Inbox) => Promise<Result>): Promise<Result> {
  const { connection, mustUpgrade, folder } = account;
  if (!connection.auth?.pass)
    throw new Error('IMAP_URL must hold a user and a password, like imaps://user:password@host.');
  const { ImapFlow } = await import('imapflow');
  const imap = new ImapFlow({
    ...connection,
    doSTARTTLS: mustUpgrade || undefined,
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    maxResponseSize: MAX_RESPONSE_BYTES,
  });
  // The command that is waiting fails too, and is the one that gets explained.
  imap.on('error', () => {});

  return withinTime(TIME_LIMIT_MS, 'The mail server did not answer in time.', async (signal) => {
    signal.addEventListener('abort', () => imap.close());
    try {
      await imap.connect();
      return await use({ imap, folder: await imap.mailboxOpen(folder, { readOnly: true }), signal });
    } catch (error) {
      throw explainMailFailure(error, 'IMAP_URL');
    } finally {
      imap.close();
    }
  });
}
