import { expect, test } from 'vitest';
import { spread } from '../spread.ts';
import { createPlayback } from './playback.ts';
import { replyFor } from './replies.ts';
import { wordErrorRate } from './word-error-rate.ts';

test.each([
  ["mister hale can't", 'Mr. Hale can’t!', 0],
  ['the twenty thousand pounds', 'The £20,000.', 0],
  ['one hundred forty two', '142', 0],
  ['a b c d', 'a x c d e', 50],
  ['a b c d', 'b c d', 25],
  ['yes', '', 100],
])('%j heard as %j is %i%% wrong', (said, heard, rate) => {
  expect(wordErrorRate([{ said, heard }])).toBe(rate);
});

test('leading silence delays the first audible sample, and only a late chunk is a gap', () => {
  const playback = createPlayback(1000);
  playback.add(new Int16Array(100), 0);
  playback.add(new Int16Array(100).fill(5000, 30), 10);
  playback.add(new Int16Array(100), 200);
  playback.add(new Int16Array(100), 345);
  expect(playback).toMatchObject({ audibleAt: 130, gapsMs: [45] });
});

test('percentiles are of the sorted values', () => {
  expect(spread([100, 9, 20, 0])).toEqual({ count: 4, median: 14.5, p95: expect.closeTo(88), max: 100 });
});

test('replies have about 35 words, and first clauses of 1 to 12', () => {
  const replies = Array.from({ length: 12 }, (_, turn) => replyFor(turn));
  const length = (text) => text.split(' ').length;
  expect(replies.map((reply) => length(reply.split(',')[0])).sort((a, b) => a - b)).toEqual(
    replies.map((_, i) => i + 1),
  );
  expect(Math.abs(spread(replies.map(length)).median - 35)).toBeLessThanOrEqual(1);
});
