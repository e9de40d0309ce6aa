import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';
import { cutAtPauses } from './cut-at-pauses.ts';

/** Each frame's samples are its probability of speech. */
function cut(runs, pieceLength = 10_000) {
  const frames = runs.flatMap(([level, count]) => Array(count).fill(level));
  const audio = new Float32Array(frames.length * VAD_FRAME_SAMPLES);
  for (const [at, level] of frames.entries()) audio.fill(level, at * VAD_FRAME_SAMPLES, (at + 1) * VAD_FRAME_SAMPLES);
  const pieces = [];
  for (let at = 0; at < audio.length; at += pieceLength) pieces.push(audio.subarray(at, at + pieceLength));
  const judge = async (whole) =>
    Float32Array.from({ length: whole.length / VAD_FRAME_SAMPLES }, (_, at) => whole[at * VAD_FRAME_SAMPLES]);
  return Array.fromAsync(cutAtPauses(Readable.from(pieces), judge));
}

test('gives every frame of speech once, in order, in stretches that a recogniser takes', async () => {
  const runs = fc.array(fc.tuple(fc.constantFrom(0, 0.4, 1), fc.integer({ min: 1, max: 900 })), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(runs, fc.integer({ min: 300, max: 50_000 }), async (given, pieceLength) => {
      let [heard, lastEnd] = [0, 0];
      for (const { audio, start_ms, end_ms } of await cut(given, pieceLength)) {
        expect([start_ms >= lastEnd, audio.length <= 30 * 16_000]).toEqual([true, true]);
        lastEnd = end_ms;
        for (let at = 0; at < audio.length; at += VAD_FRAME_SAMPLES) heard += Number(audio[at] === 1);
      }
      expect(heard).toBe(given.reduce((sum, [level, count]) => sum + (level === 1 ? count : 0), 0));
    }),
    { numRuns: 40 },
  );
});

test('cuts long speech in a short breath, and not in a word', async () => {
  const [first] = await cut([
    [1, 600],
    [0, 6],
    [1, 600],
  ]);
  expect(first.end_ms / 32).toBeGreaterThan(600);
  expect(first.end_ms / 32).toBeLessThan(606);
});
