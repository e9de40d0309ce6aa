import { expect, test } from 'vitest';
import { waitForMore } from './wait-for-more.ts';

const waitFor = (text, soundsFinished, confidence = 0.9) => waitForMore({ text, confidence }, soundsFinished);

test('the less finished the words read and sound, the longer she waits', () => {
  const waits = [
    waitFor('What is it for?', 0.95),
    waitFor('I would like a table.', 0.95),
    waitFor('I would like a table.', 0.5),
    waitFor('If it rains tomorrow,', 0.95),
    waitFor('I would like a table', 0.1),
  ];
  expect(waits).toEqual([...new Set(waits)].sort((a, b) => a - b));
});

test.each(['Book it for.', 'I went to the', 'This looks as if.'])('"%s" is unfinished however it sounds', (text) => {
  expect(waitFor(text, 1)).toBeGreaterThan(1000);
});

test('words that were barely understood get longer', () => {
  expect(waitFor('Daosu.', 0.95, 0.25)).toBeGreaterThan(waitFor('Tuesday.', 0.95));
});
