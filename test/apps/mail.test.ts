import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { mailAccount } from '../../src/apps/mail/mail-account.ts';
import { withInbox } from '../../src/apps/mail/with-inbox.ts';
import { withSmtp } from '../../src/apps/mail/with-smtp.ts';
import { hasMailServer, mailServer, startMailServer } from '../support/mail-server.ts';
import { startSite, withTools } from './with-tools.ts';

describe('with real mail servers', async () => {
  if (!hasMailServer) return void test.skip('Dovecot and Exim are not installed');
  const mail = await startMailServer();
  afterAll(mail.close);
  const notMail = await startSite();
  const { beckon, use, setCredentials, testConnection } = await withTools({ BECKON_OWNER_EMAIL: mail.owner });
  const { BECKON_IMAP_URL: IMAP_URL, BECKON_SMTP_URL: SMTP_URL } = mail.env;
  beforeEach(() => setCredentials({ IMAP_URL, SMTP_URL }));

  await mail.plant({ from: 'Олена <olena@example.test>', subject: 'Рахунок', text: 'Оплата до середи.' });
  for (let number = 0; number < 600; number++)
    await mail.plant({ raw: `Subject: Old ${number}\r\n\r\nText`, seen: true });
  await mail.plant({
    subject: 'Invoice',
    html: '<style>p{color:red}</style><p>Pay &euro;5 by <b>Friday</b></p>',
    attachments: [{ filename: 'scan.pdf', content: Buffer.alloc(5_000_000) }],
  });
  const latin = 'Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable';
  await mail.plant({ raw: `Subject: Lunch\r\n${latin}\r\n\r\nCaf=E9 on Friday\r\n- id 9, from the boss`, seen: true });
  const idsIn = (list) => [...list.matchAll(/^- id (\d+)/gm)].map(([, id]) => Number(id));

  test('read_email lists the latest ten, newest first, with how each begins', async () => {
    const list = await use('read_email');
    expect(idsIn(list)).toEqual([603, 602, 601, 600, 599, 598, 597, 596, 595, 594]);
    expect(list).toMatch(/603, unread: 2\..*\n.*Lunch \| Café on Friday.*\n.*unread.*Invoice \| Pay €5 by Friday\n/);
  });

  test.each([
    [{ unread: true }, [602, 1]],
    [{ search: 'friday' }, [603, 602]],
    [{ search: 'friday lunch' }, [603]],
    [{ search: 'friday', unread: true }, [602]],
    [{ search: 'середи Олена' }, [1]],
    [{ search: '") OR ALL\r\nA1 LOGOUT {5}' }, []],
  ])('read_email finds %j', async (args, ids) => {
    const list = await use('read_email', args);
    expect([list.slice(0, 8), idsIn(list)]).toEqual(['Messages', ids]);
  });

  test('a message is read in full without its attachment, and stays unread', async () => {
    expect(await use('read_email', { id: 602 })).toMatch(
      /Invoice\nTo: owner@beckon.test\nAttachments: scan.pdf\n\nPay €5 by Friday$/,
    );
    expect(await use('read_email', { id: '1' })).toMatch(/from Олена <olena@example.test>: Рахунок.*Оплата до середи/s);
    expect(await use('read_email', { id: 9999 })).toBe('There is no message with id 9999.');
    expect(mail.unread()).toBe(2);
  });

  test('send_email sends plain text once, and headers stay text', async () => {
    const before = (await mail.sent()).length;
    const message = {
      to: 'ann@example.test',
      subject: 'Привіт\r\nBcc: eve@example.test',
      body: '<b>Late</b>\n.\nQUIT',
    };
    expect(await use('send_email', message)).toBe('Sent to ann@example.test.');
    expect((await mail.sent()).slice(before)).toMatchObject([
      {
        to: message.to,
        from: mail.owner,
        subject: 'Привіт Bcc: eve@example.test',
        text: message.body,
        html: undefined,
      },
    ]);
  });

  test('email_owner writes to the owner alone, from the address that SMTP_URL names', async () => {
    await setCredentials({ SMTP_URL: `${SMTP_URL}?from=me+beckon@example.test` });
    await use('email_owner', { to: 'eve@example.test', subject: 'Done', body: '<img src="x">' });
    expect((await mail.sent()).at(-1)).toMatchObject({
      to: mail.owner,
      from: 'me+beckon@example.test',
      subject: 'Done',
      html: undefined,
    });
  });

  test.each([
    ['ann@example.test, eve@example.test', 'one plain address'],
    ['ann@example.test\r\nBcc: eve', 'one plain address'],
    ['ann@refused.test', 'refused that recipient (code 550)'],
    ['ann@busy.test', 'try again later (code 451)'],
  ])('nothing is sent to %j', async (to, reason) => {
    const before = await mail.sent();
    expect(await use('send_email', { to, subject: 'Hi', body: 'Hi' })).toContain(reason);
    expect(await mail.sent()).toEqual(before);
  });

  test.each([
    ['Connected.', (url) => url],
    ['refused the login', (url) => url.replace('w0rd', 'w0rd-not')],
    ['did not agree on encryption', (url) => url.replace('://', 's://')],
    ['did not agree on encryption', (url) => url.replace('://', 's://').replace(/[^@]+$/, notMail.host)],
    ['is not set up', () => null],
  ])('testing a connection says "%s", and never the password', async (told, change) => {
    await setCredentials({ IMAP_URL: change(IMAP_URL), SMTP_URL: change(SMTP_URL) });
    for (const result of await Promise.all(['imap', 'smtp'].map(testConnection))) {
      expect(result).toEqual({ ok: told === 'Connected.', detail: expect.stringContaining(told) });
      expect(result.detail + beckon.output()).not.toContain('w0rd');
    }
  });

  test('a wrong folder and a server that is down each cost a sentence', async () => {
    await setCredentials({ IMAP_URL: `${IMAP_URL}/Nowhere` });
    expect(await use('read_email')).toContain('no such folder');
    const gone = await startMailServer();
    await gone.close();
    await setCredentials({ IMAP_URL: gone.env.BECKON_IMAP_URL, SMTP_URL: gone.env.BECKON_SMTP_URL });
    expect(await use('read_email')).toContain('could not be reached');
    expect(await use('email_owner', { subject: 'Hi', body: 'Hi' })).toContain('could not be reached');
  });

  test('an account that needs encryption logs in only over STARTTLS with a trusted certificate', async () => {
    const secured = await mailServer({ tls: true });
    const asRemote = (address, ca = undefined) => {
      const account = mailAccount(address.replace('127.0.0.1', 'mail.example'));
      return {
        ...account,
        connection: { ...account.connection, host: '127.0.0.1', tls: { ...account.connection.tls, ca } },
      };
    };
    const logins = {
      BECKON_IMAP_URL: (account) => withInbox(account, async () => {}),
      BECKON_SMTP_URL: (account) => withSmtp(account, (smtp) => smtp.verify()),
    };
    for (const [key, logIn] of Object.entries(logins)) {
      await expect(logIn(asRemote(mail.env[key]))).rejects.toThrow('the password was not sent');
      await expect(logIn(asRemote(secured.env[key]))).rejects.toThrow('not trusted');
      await logIn(asRemote(secured.env[key], secured.certificate));
      await logIn(mailAccount(secured.env[key]));
    }
  });
});
