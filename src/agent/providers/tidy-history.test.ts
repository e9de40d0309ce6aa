import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tidyHistory } from './tidy-history.ts';

const text = fc.constantFrom('', ' ', 'one', 'two');
const call = fc.record({
  id: fc.constantFrom('', 'a', 'call_1', 'functions.x:0', 'x'.repeat(90)),
  name: fc.constantFrom('clock', 'bad name'),
  args: fc.constantFrom({ a: 1 }, '{"cut', null, []),
});
const step = fc.oneof(
  text.map((text) => [{ role: 'user', text }]),
  fc
    .tuple(text, fc.array(call, { maxLength: 3 }))
    .map(([text, calls]) => [
      { role: 'assistant', text, calls },
      ...calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, text })),
    ]),
);
const history = fc.array(step).map((steps) => steps.flat());
const words = (messages) => messages.flatMap(({ text }) => text.match(/one|two/g) ?? []);

test('starts with the user, alternates and loses no words', async () => {
  await fc.assert(
    fc.property(history, fc.boolean(), (messages, keepCalls) => {
      const tidy = tidyHistory(messages, { keepCalls });
      expect(tidy[0].role).toBe('user');
      expect(words(tidy)).toEqual(words(messages));
      for (const [index, { role, text, calls }] of tidy.entries()) {
        if (role !== 'tool') expect(role).not.toBe(tidy[index - 1]?.role);
        if (!calls?.length) expect(text).not.toBe('');
        if (!keepCalls) expect([role === 'tool', calls]).toEqual([false, undefined]);
      }
    }),
  );
});

test('pairs every call with its result, under an id that any provider takes', async () => {
  await fc.assert(
    fc.property(history, (messages) => {
      const tidy = tidyHistory(messages, { keepCalls: true });
      const calls = tidy.flatMap((message) => message.calls ?? []);
      const ids = calls.map(({ id }) => id);
      expect(tidy.flatMap((message) => message.callId ?? [])).toEqual(ids);
      expect(new Set(ids).size).toBe(messages.filter(({ role }) => role === 'tool').length);
      for (const { id, name, args } of calls)
        expect(`${id} ${name} ${JSON.stringify(args)}`).toMatch(/^[\w-]{1,40} \w+ \{/);
    }),
  );
});
