import { afterAll, describe, expect, test } from 'vitest';
import { hasMailServer, startMailServer } from '../support/mail-server.ts';
import { withTools } from './with-tools.ts';

describe.skipIf(!hasMailServer)('with real mail servers', async () => {
  if (!hasMailServer) return test.skip('Dovecot and Exim are not installed');
  const mail = await startMailServer();
  afterAll(mail.close);
  const { use, setCredentials } = await withTools({ BECKON_OWNER_EMAIL: mail.owner });
  await setCredentials({ SMTP_URL: mail.env.BECKON_SMTP_URL });

  test('send_email sends plain text once, and headers stay text', async () => {
    const message = {
      to: 'ann@example.test',
      subject: 'Привіт\r\nBcc: eve@example.test',
      body: '<b>Late</b>\n.\nQUIT',
    };
    expect(await use('send_email', message)).toBe('Sent to ann@example.test.');
    expect(await mail.sent()).toMatchObject([
      {
        to: message.to,
        from: mail.owner,
        subject: 'Привіт Bcc: eve@example.test',
        text: message.body,
        html: undefined,
      },
    ]);
  });
});
