import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SAMPLES, sparseWindow } from './window.ts';

test('a sparse window holds all the audio, and its weights add up to 30 s', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 16 * 16_000 }), fc.constantFrom(96, 640), (length, standIns) => {
      const { samples, positions, frames, bias } = sparseWindow(length, standIns);
      const heard = Math.ceil(length / 320);
      expect(frames[heard]).toBe(heard);
      expect(frames.at(-1)).toBeLessThan(samples / 320);
      expect(positions.every((position, i) => position > (positions[i - 1] ?? -1) && position < 1500)).toBe(true);
      expect(bias.reduce((sum, weight) => sum + Math.exp(weight), 0)).toBeCloseTo(1500, 2);
    }),
  );
});

test('there is none when it would save nothing', () => {
  expect(sparseWindow(MAX_SAMPLES, 96)).toBeUndefined();
  expect(sparseWindow(16_000, Number.POSITIVE_INFINITY)).toBeUndefined();
});
