import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { wavFile } from '../protocol/wav-file.ts';
import { readRecording } from './read-recording.ts';

const fileOf = async (pcm, rate = 16_000) => Buffer.from(await wavFile([pcm], rate).arrayBuffer());

test('what is written is read back', async () => {
  await fc.assert(
    fc.asyncProperty(fc.int16Array(), async (pcm) => {
      expect(Int16Array.from(readRecording(await fileOf(pcm)), (sample) => sample * 32_768)).toEqual(pcm);
    }),
  );
});

test('a damaged or cut file is read or refused, and never crashes the reader', async () => {
  const whole = await fileOf(new Int16Array(8));
  await fc.assert(
    fc.property(fc.nat(59), fc.nat(255), fc.nat(60), (at, byte, length) => {
      const file = Buffer.from(whole.with(at, byte).subarray(0, length));
      try {
        expect(readRecording(file).length).toBeLessThanOrEqual(8);
      } catch (error) {
        expect(error.statusCode).toBe(400);
      }
    }),
  );
});

test('another rate, or more than 30 seconds, is refused with the reason', async () => {
  const [fast, long] = [await fileOf(new Int16Array(8), 44_100), await fileOf(new Int16Array(480_001))];
  expect(() => readRecording(fast)).toThrow('44100 Hz');
  expect(() => readRecording(long)).toThrow('longer than 30 seconds');
});
