import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createResampler } from './create-resampler.ts';

const tone = (hertz, rate, length = rate / 4) =>
  Float32Array.from({ length }, (_, index) => Math.sin((2 * Math.PI * hertz * index) / rate));
const peak = (samples) => Math.max(...samples.slice(200).map(Math.abs));

test.each([
  [48_000, 16_000],
  [44_100, 16_000],
  [16_000, 16_000],
  [8_000, 16_000],
  [22_050, 48_000],
  [24_000, 44_100],
])('a tone keeps its pitch, level and length from %i to %i Hz', (from, to) => {
  const output = createResampler(from, to)(tone(1000, from));
  const wanted = tone(1000, to);
  expect(peak(output.map((sample, index) => sample - wanted[index]))).toBeLessThan(0.003);
  expect(wanted.length - output.length).toBeLessThan(to * 0.003);
});

test.each([9_000, 12_000, 20_000])('%i Hz does not fold back into speech', (hertz) => {
  expect(peak(createResampler(44_100, 16_000)(tone(hertz, 44_100)))).toBeLessThan(0.001);
});

test('the cuts between pieces leave no trace', () => {
  const input = tone(700, 44_100, 1000);
  const rates = fc.constantFrom([44_100, 16_000], [96_000, 16_000], [22_050, 48_000]);
  fc.assert(
    fc.property(rates, fc.array(fc.nat(input.length)), ([from, to], cuts) => {
      const resample = createResampler(from, to);
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const pieces = edges.flatMap((edge, index) => [...resample(input.subarray(edge, edges[index + 1]))]);
      expect(pieces).toEqual([...createResampler(from, to)(input)]);
    }),
    { numRuns: 30 },
  );
});
