import { expect, test } from 'vitest';
import { hideSecrets } from './hide-secrets.ts';

test.each([
  [`Basic ${btoa('ann:open-sesame')}`, 'wrong password open-sesame', 'wrong password [hidden]'],
  ['theme=dark; session=ab-cd-ef-gh', 'dark ab-cd-ef-gh', 'dark [hidden]'],
  ['a"b\\c-d', '{"key":"a\\"b\\\\c-d"}', '{"key":"[hidden]"}'],
  ['2', '{"count":2}', '{"count":2}'],
  ['application/json', 'Your application is in.', 'Your application is in.'],
])('with the header %s', (header, reply, shown) => {
  expect(hideSecrets(reply, [header], false)).toBe(shown);
});

test('a reply that is cut inside a secret loses that end', () => {
  expect(hideSecrets(`${'x'.repeat(50)} open-ses`, ['open-sesame'], true)).toMatch(/^x+$/);
});
