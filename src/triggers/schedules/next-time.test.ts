import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOf } from '../../settings/local-time.ts';
import { nextTime } from './next-time.ts';

function timesOn(day, cron, time_zone = 'America/New_York') {
  const times = [];
  for (let at = Date.parse(day) - 2 * 86_400_000; dayOf(at, time_zone) <= day; at = nextTime({ cron, time_zone }, at)) {
    if (dayOf(at, time_zone) === day) times.push(new Date(at).toISOString().slice(11, 16));
  }
  return times;
}

test('fires once at a time that the clocks skip or repeat', () => {
  expect(timesOn('2027-03-14', '30 2 * * *')).toEqual(['07:30']);
  expect(timesOn('2027-11-07', '30 1 * * *')).toEqual(['05:30']);
  expect(timesOn('2027-10-31', '30 2 * * *', 'Europe/Berlin')).toEqual(['00:30']);
  expect(timesOn('2027-09-05', '0 0 * * *', 'America/Santiago')).toEqual(['04:00']);
});

test.each([
  ['2027-11-07', '*/15 * * * *', 100],
  ['2027-03-14', '*/15 * * * *', 92],
  ['2027-11-07', '@hourly', 25],
  ['2027-11-07', '*/15 1 * * *', 4],
  ['2027-06-01', '*/15 * * * *', 96],
])('on %s, %s fires %i times', (day, cron, count) => {
  expect(timesOn(day, cron)).toHaveLength(count);
});

test('gives the same next time from any moment before it', async () => {
  const changes = fc.constantFrom(
    ['America/New_York', '2027-03-14T07:00Z'],
    ['America/New_York', '2027-11-07T06:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
    ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  );
  const crons = fc.constantFrom(
    '*/20 * * * *',
    '45 1 * * *',
    '15 2 * * *',
    '10,50 1-3 * * *',
    '0 */2 * * *',
    '0 9 1 * *',
  );
  const near = fc.integer({ min: -3 * 3_600_000, max: 3 * 3_600_000 });
  await fc.assert(
    fc.property(changes, crons, near, fc.integer({ min: 0, max: 99 }), ([time_zone, change], cron, ms, percent) => {
      const from = Date.parse(change) + ms;
      const next = nextTime({ cron, time_zone }, from);
      expect(next).toBeGreaterThan(from);
      expect(nextTime({ cron, time_zone }, from + Math.floor(((next - from) * percent) / 100))).toBe(next);
    }),
    { numRuns: 500 },
  );
});
