import { expect, test } from 'vitest';
import { growthOf } from './growth.ts';

const MINUTE_MS = 60_000;

test('a steady leak counts as growth, and warming up or a passing peak does not', () => {
  const samples = Array.from({ length: 30 }, (_, minute) => ({
    name: 'server',
    at: minute * MINUTE_MS,
    residentMb: 100 + 20 * Math.min(minute, 8),
    heapMb: 50 + minute / 4,
    handles: minute === 29 ? 400 : 40,
    files: 40,
  }));
  const growing = growthOf(samples, 0, 30 * MINUTE_MS).filter(({ grows }) => grows);
  expect(growing).toMatchObject([{ measure: 'heap MB', perHour: expect.closeTo(15) }]);
});
