import type { Transporter } from 'nodemailer';
import { explainMailFailure } from './explain-mail-failure.ts';
import type { MailAccount } from './mail-account.ts';

export async function withSmtp(
  { connection, mustUpgrade }: MailAccount,
  use: (smtp: Transporter) => Promise<unknown>,
): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const smtp = createTransport({
    ...connection,
    requireTLS: mustUpgrade,
    dnsTimeout: 5000,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    // Longer than a tool may take: once the message is on its way, silence does not mean that it was not sent.
    socketTimeout: 60_000,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  try {
    await use(smtp);
  } catch (error) {
    throw explainMailFailure(error, 'SMTP_URL');
  } finally {
    smtp.close();
  }
}
