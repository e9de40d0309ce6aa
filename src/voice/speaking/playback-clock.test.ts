import { expect, test } from 'vitest';
import { createPlaybackClock } from './playback-clock.ts';

function played(phrases) {
  const clock = createPlaybackClock();
  for (const [text, durationMs] of phrases) {
    clock.phrase(text, 1000);
    clock.audio(durationMs, false, 1000);
    clock.audio(300, true, 1000);
  }
  const reply = phrases.map(([text]) => text).join('');
  return { clock, heard: (time) => reply.slice(0, clock.heardBy(time)).trim() };
}

test('only what has been played counts as heard, in whole words', () => {
  const { clock, heard } = played([
    ['One. ', 400],
    ['Two and three.', 1400],
  ]);
  expect([900, 1100, 1450, 1750, 2450, 9000].map(heard)).toEqual([
    '',
    '',
    'One.',
    'One.',
    'One. Two and',
    'One. Two and three.',
  ]);
  expect([clock.endsAt(), clock.saidBetween(1000, 1500)]).toEqual([3400, 'One. ']);
});

test('a phrase whose audio is still being made is not heard ahead of it', () => {
  const clock = createPlaybackClock();
  clock.phrase('A rather long phrase that has only just begun.', 0);
  expect(clock.heardBy(5000)).toBe(0);
  clock.audio(200, false, 0);
  expect(clock.heardBy(5000)).toBeLessThan(10);
});

test('a late chunk starts when it is sent', () => {
  const { clock } = played([['One.', 400]]);
  clock.audio(100, false, 5000);
  expect(clock.endsAt()).toBe(5100);
});
