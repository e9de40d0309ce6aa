import { expect, test } from 'vitest';
import { signEvent } from './sign-event.ts';

test('signs the timestamp in seconds, a dot and the body, with the whole secret', () => {
  expect(signEvent('whsec_test', '{"event":"resolved"}', 1_753_600_000_999)).toEqual({
    'X-YouSelfBot-Timestamp': '1753600000',
    'X-YouSelfBot-Signature': 'sha256=c5efdd57501530741f9c8877b28852780f00f6422933b9b691c796a125eaa534',
  });
});
