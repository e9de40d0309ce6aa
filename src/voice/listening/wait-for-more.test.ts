import { expect, test } from 'vitest';
import { waitForMore } from './wait-for-more.ts';

test('the less finished the words read and sound, the longer she waits', () => {
  const waits = [
    waitForMore('What is it for?', 0.95),
    waitForMore('I would like a table.', 0.95),
    waitForMore('I would like a table.', 0.5),
    waitForMore('If it rains tomorrow,', 0.95),
    waitForMore('I would like a table', 0.1),
  ];
  expect(waits).toEqual([...new Set(waits)].sort((a, b) => a - b));
});

test.each(['Book it for.', 'I went to the', 'This looks as if.'])('"%s" is unfinished however it sounds', (text) => {
  expect(waitForMore(text, 1)).toBeGreaterThan(1000);
});
