import { sign } from '@octokit/webhooks-methods';
import * as fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { describe, expect, test } from 'vitest';
import { newSecret } from '../../db/new-id.ts';
import { SCHEMES } from './schemes.ts';

const NOW = 1_800_000_000_000;

/** Each maker's own library signs. */
const SIGNERS = {
  hook: async (secret, body) => ({ 'x-hook-signature': await sign(secret, body) }),
  github: async (secret, body) => ({ 'x-hub-signature-256': await sign(secret, body) }),
  stripe: (secret, payload) => ({
    'stripe-signature': Stripe.webhooks.generateTestHeaderString({ secret, payload, timestamp: NOW / 1000 }),
  }),
  standard: (secret, body) => ({
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(NOW / 1000),
    'webhook-signature': new Webhook(secret).sign('msg_1', new Date(NOW), body),
  }),
};

describe.each(Object.keys(SIGNERS))('%s', (name) => {
  const { verify } = SCHEMES[name];
  const secret = newSecret('whsec');

  test('accepts what its maker signs, and no other body, secret or header', async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string(), async (text, junk) => {
        const [body, headers] = [Buffer.from(text), await SIGNERS[name](secret, text)];
        expect(verify(secret, body, headers, NOW)).toBe(true);
        expect(verify(secret, Buffer.from(`${text} `), headers, NOW)).toBe(false);
        expect(verify(newSecret('whsec'), body, headers, NOW)).toBe(false);
        for (const header of Object.keys(headers)) {
          for (const value of [junk, undefined])
            expect(verify(secret, body, { ...headers, [header]: value }, NOW)).toBe(false);
        }
      }),
    );
  });
});

test.each([
  ['stripe', 'stripe-signature', (value) => value.replace('v1=', `v1=${'0'.repeat(64)},v0=1,v1=`)],
  ['standard', 'webhook-signature', (value) => `v1,AAAA v1a,BBBB ${value}`],
])('%s allows five minutes either way, and several signatures', (name, header, withOthers) => {
  const secret = newSecret('whsec');
  const headers = SIGNERS[name](secret, '{}');
  headers[header] = withOthers(headers[header]);
  const at = (seconds) => SCHEMES[name].verify(secret, Buffer.from('{}'), headers, NOW + seconds * 1000);
  expect([-301, -300, 300, 301].map(at)).toEqual([false, true, true, false]);
});

test("accepts the vector in GitHub's manual", () => {
  const headers = { 'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' };
  expect(SCHEMES.github.verify("It's a Secret to Everybody", Buffer.from('Hello, World!'), headers, NOW)).toBe(true);
});
