import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateTokens, fitContext } from './fit-context.ts';

const request = (messages) => ({ system: 'Be brief.', messages, tools: [], maxOutputTokens: 200 });
const exchange = (size, resultSize, id) => [
  { role: 'user', text: 'я'.repeat(size) },
  ...(resultSize
    ? [
        { role: 'assistant', text: '', calls: [{ id, name: 'look', args: {} }] },
        { role: 'tool', callId: id, name: 'look', text: 'r'.repeat(resultSize) },
      ]
    : []),
  { role: 'assistant', text: 'Fine.' },
];

test('any history fits, keeps its latest words whole, and keeps calls with their results', async () => {
  const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 1500 }), fc.nat(20_000)), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.property(sizes, (history) => {
      const all = history.flatMap(([size, resultSize], index) => exchange(size, resultSize, `c${index}`));
      const { messages } = fitContext(request(all), 2048);
      expect(estimateTokens(messages.map(({ text }) => text).join(''))).toBeLessThanOrEqual(2048 - 200);
      expect(messages[0].role).toBe('user');
      expect(messages.findLast(({ role }) => role === 'user')).toEqual(all.findLast(({ role }) => role === 'user'));
      expect(messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id))).toEqual(
        messages.flatMap(({ callId }) => callId ?? []),
      );
    }),
  );
});

test('the start of the prompt moves only now and then', () => {
  const history = [];
  const starts = new Set();
  for (let turn = 0; turn < 100; turn++) {
    history.push({ role: 'user', text: `Question ${turn}. ${'word '.repeat(20)}` });
    starts.add(fitContext(request(history), 2048).messages[0].text);
    history.push({ role: 'assistant', text: 'word '.repeat(20) });
  }
  expect(starts.size).toBeGreaterThan(1);
  expect(starts.size).toBeLessThan(12);
});
