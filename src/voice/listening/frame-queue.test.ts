import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFrameQueue } from './frame-queue.ts';

test('the same bytes give the same frames, however they are cut', async () => {
  const samples = Int16Array.from({ length: 2100 }, (_, index) => index * 31 - 32_000);
  const bytes = new Uint8Array(samples.buffer);
  await fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const queue = createFrameQueue();
      [0, ...cuts.sort((a, b) => a - b)].forEach((from, index, all) => {
        queue.push(bytes.subarray(from, all[index + 1]), 0);
      });
      const heard = Int16Array.from(
        queue.take(10).flatMap((frame) => [...frame.samples]),
        (sample) => sample * 32_768,
      );
      expect(Buffer.from(heard.buffer).equals(bytes.subarray(0, 4096))).toBe(true);
    }),
  );
});

test.each([
  ["a microphone's piece over the time that it took", [0, 128], [32, 64, 96, 128]],
  ['a burst as it arrives', [127, 128], [127, 127, 127, 128]],
  ['a recording after a break as it arrives', [0, 5000], [5000, 5000, 5000, 5000]],
])('dates %s', (_, arrivals, dates) => {
  const queue = createFrameQueue();
  for (const now of arrivals) queue.push(new Uint8Array(4096), now);
  expect(
    queue
      .take(8)
      .map(({ arrivedAt }) => arrivedAt)
      .slice(4),
  ).toEqual(dates);
});

test('a stray byte does not turn the rest into noise', () => {
  const samples = Int16Array.from({ length: 1024 }, (_, index) => 2000 * Math.sin(index / 5));
  const queue = createFrameQueue();
  queue.push(Uint8Array.of(7), 0);
  queue.push(new Uint8Array(samples.buffer), 0);
  expect(queue.take(1)[0].samples[8] * 32_768).toBe(samples[8]);
});

test('long pieces are dated back once they keep pace, but not a recording that does so by chance', () => {
  const startsOf = (...arrivals) => {
    const queue = createFrameQueue();
    return arrivals.map((now) => {
      queue.push(new Uint8Array(100 * 1024), now);
      return queue.take(100)[0].arrivedAt;
    });
  };
  expect(startsOf(0, 1000, 4200).at(-1)).toBe(4200);
  expect(startsOf(0, 3200, 6400).at(-1)).toBe(3232);
});
