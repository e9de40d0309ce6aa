import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quantizeRows } from './quantize.ts';

test('rounds to half a step, and no pair of weights can overflow 16 bits', () => {
  const matrices = fc.float32Array({ minLength: 12, maxLength: 12, min: -100, max: 100, noNaN: true });
  fc.assert(
    fc.property(matrices, (weights) => {
      const { values, scales } = quantizeRows(weights, 3);
      weights.forEach((weight, i) => {
        const scale = scales[Math.floor(i / 4)];
        expect(Math.abs(values[i] * scale - weight)).toBeLessThanOrEqual(scale * 0.501);
        expect(Math.abs(values[i] + values[i ^ 1]) * 255).toBeLessThan(2 ** 15);
      });
    }),
  );
});
