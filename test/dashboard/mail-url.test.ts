import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mailAccount } from '../../src/apps/mail/mail-account.ts';
import { mailUrl } from '../../web/dashboard/owner/apps/mail-url.ts';

const login = { address: 'ann+shop@example.test', user: '', password: 'x' };

test('any password reaches the server as it was typed', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (password) => {
      const { connection, sender } = mailAccount(mailUrl('smtp', { ...login, password, server: 'mail.example.test' }));
      expect([connection.auth, sender]).toEqual([{ user: login.address, pass: password }, login.address]);
    }),
  );
});

test.each([
  ['imap', 'mail.example.test', 993, true],
  ['imap', 'mail.example.test:143', 143, false],
  ['imap', 'imaps://mail.example.test:1993', 1993, true],
  ['smtp', ' mail.example.test:465 ', 465, true],
  ['smtp', 'mail.example.test:587', 587, false],
])('%s at "%s" is encrypted before the login', (protocol, server, port, secure) => {
  expect(mailAccount(mailUrl(protocol, { ...login, server }))).toMatchObject({
    connection: { port, secure },
    mustUpgrade: !secure,
  });
});

test.each(['', 'https://mail.example.test', 'a b'])('"%s" is not a server', (server) => {
  expect(() => mailUrl('imap', { ...login, server })).toThrow('must be like imap.example.com');
});
