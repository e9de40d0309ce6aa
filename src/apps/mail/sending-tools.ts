import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Settings } from '../../settings/settings.ts';
import { oneLine } from '../one-line.ts';
import { type Mailer, mailAddress, SMTP_NOT_SET_UP } from './mailer.ts';

const NO_OWNER = "The owner's address is not known. The owner can set OWNER_EMAIL in the settings.";

export function sendingTools(mailer: Mailer, settings: Settings): Toolbox {
  const sendEmail = defineTool({
    name: 'send_email',
    description: 'Sends a plain-text e-mail to one address.',
    access: 'outward',
    input: z.object({ to: mailAddress, subject: z.string(), body: z.string() }),
    intent: ({ to, subject }) => `send an e-mail to ${to} with the subject "${oneLine(subject, 100)}"`,
    async run({ to, subject, body }) {
      await mailer.send(to, subject, body);
      return `Sent to ${to}.`;
    },
  });

  const emailOwner = defineTool({
    name: 'email_owner',
    description: 'Sends a plain-text e-mail to your owner.',
    access: 'mail_owner',
    input: z.object({ subject: z.string(), body: z.string() }),
    intent: ({ subject }) => `e-mail you with the subject "${oneLine(subject, 100)}"`,
    async run({ subject, body }) {
      if (ownerLack()) throw new Error(ownerLack());
      await mailer.mailOwner(subject, body);
      return 'Sent to the owner.';
    },
  });

  const lack = (): string | undefined => (mailer.isSetUp() ? undefined : SMTP_NOT_SET_UP);
  const ownerLack = (): string | undefined => lack() ?? (settings.get('OWNER_EMAIL') ? undefined : NO_OWNER);
  return {
    tools: (): Tool[] => [
      { ...sendEmail, unavailable: lack() },
      { ...emailOwner, unavailable: ownerLack() },
    ],
  };
}
