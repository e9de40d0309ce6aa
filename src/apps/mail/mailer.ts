import { z } from 'zod';
import type { Settings } from '../../settings/settings.ts';
import { oneLine } from '../one-line.ts';
import { type MailAccount, mailAccount } from './mail-account.ts';
import { withSmtp } from './with-smtp.ts';

export interface Mailer {
  isSetUp(): boolean;
  /** Sends plain text to one address. Fails with one sentence that holds nothing secret. */
  send(to: string, subject: string, text: string): Promise<void>;
  /** Does nothing when mail is not set up. */
  mailOwner(subject: string, text: string): Promise<void>;
}

export const SMTP_NOT_SET_UP = 'Sending mail is not set up. The owner can set SMTP_URL in the settings.';

const WORD = String.raw`[^\s\p{C}@<>()[\]\\,;:"]+`;
const ONE_ADDRESS = new RegExp(`^${WORD}@${WORD}$`, 'u');

/** A refinement, since a pattern would go into every prompt. */
export const mailAddress = z
  .string()
  .trim()
  .refine((text) => text.length <= 254 && ONE_ADDRESS.test(text), 'must be one plain address, like ann@example.com');

/** `test` logs in, and sends nothing. */
export function createMailer(settings: Settings): Mailer & { test(): Promise<string> } {
  const isSetUp = (): boolean => settings.get('SMTP_URL') !== '';

  function account(): MailAccount & { sender: string } {
    if (!isSetUp()) throw new Error(SMTP_NOT_SET_UP);
    const { sender = settings.get('OWNER_EMAIL'), ...rest } = mailAccount(settings.get('SMTP_URL'));
    if (sender) return { ...rest, sender };
    throw new Error('There is no address to send from. Set OWNER_EMAIL, or add ?from=you@example.com to SMTP_URL.');
  }

  async function send(to: string, subject: string, text: string, headers?: Record<string, string>): Promise<void> {
    const server = account();
    const address = mailAddress.safeParse(to).data;
    if (!address) throw new Error('The recipient must be one plain address, like ann@example.com.');
    await withSmtp(server, (smtp) =>
      smtp.sendMail({ from: server.sender, to: { name: '', address }, subject: oneLine(subject, 500), text, headers }),
    );
  }

  return {
    isSetUp,
    send,
    async test() {
      const server = account();
      await withSmtp(server, (smtp) => smtp.verify());
      return `Connected. Mail will come from ${server.sender}.`;
    },
    async mailOwner(subject, text) {
      const owner = settings.get('OWNER_EMAIL');
      // The header keeps out-of-office replies from answering.
      if (isSetUp() && owner) await send(owner, subject, text, { 'Auto-Submitted': 'auto-generated' });
    },
  };
}
