import { expect, test } from 'vitest';
import { spread } from '../spread.ts';
import { describeTurn } from './describe-turn.ts';
import { followReplies } from './follow-replies.ts';
import { lostWords } from './lost-words.ts';
import { createPlayback } from './playback.ts';
import { DISTINCT_REPLIES, openingWords, replyFor } from './replies.ts';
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

test('no sentence or opening clause is in two replies, and short openings are not the rule', () => {
  const replies = Array.from({ length: DISTINCT_REPLIES }, (_, turn) => replyFor(turn));
  const sentences = replies.flatMap((reply) => reply.split(/(?<=[.?!]) /));
  expect(new Set(sentences).size).toBe(sentences.length);
  expect(new Set(replies.map((reply) => reply.split(/[,.?!]/)[0])).size).toBe(replies.length);
  expect(spread(replies.map(openingWords)).median).toBeGreaterThan(5);
});

test.each([
  ['One, two, three, four, five, six.', ''],
  ['three four five six', 'one two'],
  ['one two three four five', 'six'],
  ['one four five six', 'two three'],
  ['one too tree four five sicks', ''],
  ['one twothree four five six', ''],
  ['sicks', 'one two three four five'],
])('counting to six, heard as %j, lost %j', (heard, lost) => {
  expect(lostWords('one two three four five six', heard).join(' ')).toBe(lost);
});

test('a word that the reference cannot hear either is not lost', () => {
  expect(lostWords('and so we left', 'so we', 'so we left')).toEqual(['left']);
});

const sound = Buffer.from(new Int16Array(100).fill(5000).buffer).toString('base64');
const answer = (closedAt, soundAt) => [
  [{ type: 'thinking_start' }, closedAt],
  [{ type: 'audio_start', sampleRate: 1000 }, soundAt],
  [{ type: 'audio_chunk', data: sound }, soundAt],
];
const interrupt = (at) => [{ type: 'interrupt' }, at];

test.each([
  ['in time', [interrupt(100), ...answer(1200, 1500)], false, false, 500],
  ['never', [], false, false, undefined],
  ['early but unheard', [[{ type: 'thinking_start' }, 600], interrupt(700), ...answer(1200, 1500)], true, false, 500],
  ['early and aloud', [...answer(400, 600), interrupt(700), ...answer(1200, 1400)], true, true, 400],
  ['only early', answer(400, 600), true, true, undefined],
  ['by halves, both late', [...answer(1100, 1300), ...answer(2000, 2200)], true, true, 1200],
])('speech that ends at 1000 ms is answered %s', (_, events, closedEarly, heardEarly, audible) => {
  const replies = followReplies();
  for (const [event, at] of events) replies.onEvent(event, at);
  const turn = describeTurn({ reply: 'Yes.' }, 1000, replies, []);
  expect([turn.closedEarly, turn.heardEarly, turn.timeline?.audible]).toEqual([closedEarly, heardEarly, audible]);
});
