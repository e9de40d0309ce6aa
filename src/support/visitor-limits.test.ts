import { expect, test } from 'vitest';
import { createVisitorLimits } from './visitor-limits.ts';

test('streams are capped for a conversation, a network and the node, and a closed one makes room', () => {
  const limits = createVisitorLimits(undefined, { session: 1, network: 2, all: 3 });
  const open = (ip, session) => limits.stream({ request: { ip }, header() {} }, session);
  const close = open('2001:db8::1', 'a');
  expect(() => open('192.0.2.1', 'a')).toThrow('of this conversation');
  open('2001:db8::2', 'b');
  expect(() => open('2001:db8::3', 'c')).toThrow('from this address');
  open('192.0.2.1', 'c');
  expect(() => open('192.0.2.2', 'd')).toThrow(expect.objectContaining({ statusCode: 503 }));
  close();
  open('2001:db8::3', 'a');
});
