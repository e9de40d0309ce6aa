import { expect, test } from 'vitest';
import { createForeground } from './foreground.ts';
import { FRAME_MS } from './turn-taking.ts';

const SILENCE = -60;

/** Plays `[decibels, milliseconds]` runs, and says of each whether it ended as the speaker's. */
function heard(...runs) {
  const foreground = createForeground();
  return runs.map(([db, ms]) =>
    Array.from({ length: ms / FRAME_MS }, () => foreground(Float32Array.of(10 ** (db / 20)), db > SILENCE ? 1 : 0)).at(
      -1,
    ),
  );
}

test('quieter talk that goes on is silence, also after its own pauses, until the speaker is back', () => {
  expect(heard([0, 2000], [-15, 2000], [SILENCE, 1500], [-15, 500], [-9, 100], [-3, 100])).toEqual([1, 0, 0, 0, 0, 1]);
});

test('a speaker may trail off, and may speak softly after a silence', () => {
  expect(heard([0, 2000], [-15, 800], [SILENCE, 1000], [-25, 3000])).toEqual([1, 1, 0, 1]);
});

test('one who was taken for the background is heard on trying again', () => {
  expect(heard([0, 300], [-15, 2000], [SILENCE, 3000], [-15, 2000])).toEqual([1, 0, 0, 1]);
});
