import { expect, test } from 'vitest';
import { mailAccount } from './mail-account.ts';

test.each([
  ['imaps://u:p@mail.example', 993, 'tls'],
  ['smtps://u:p@mail.example', 465, 'tls'],
  ['smtp://u:p@mail.example:465', 465, 'tls'],
  ['imap://u:p@mail.example', 143, 'starttls'],
  ['smtp://u:p@nas.example?requireTLS=false', 587, 'starttls'],
  ['smtp://u:p@127.0.0.1.example', 587, 'starttls'],
  ['smtp://u:p@localhost:1025', 1025, 'optional'],
  ['imap://u:p@[::1]', 143, 'optional'],
  ['smtp://relay.example:25', 25, 'optional'],
])('%s is port %i with %s', (address, port, encryption) => {
  const { connection, mustUpgrade } = mailAccount(address);
  expect([connection.port, connection.secure ? 'tls' : mustUpgrade ? 'starttls' : 'optional']).toEqual([
    port,
    encryption,
  ]);
  expect(connection.tls.rejectUnauthorized).toBe(encryption !== 'optional');
});

test('a login may hold a plain @ or %', () => {
  expect(mailAccount('imaps://ann@example.test:100%sure%2F@mail.example').connection.auth).toEqual({
    user: 'ann@example.test',
    pass: '100%sure/',
  });
});
