import { expect, test } from 'vitest';
import { offsetAt } from '../../settings/local-time.ts';
import { readWhen } from './read-when.ts';

const ZONE = 'America/New_York';
/** 10:47 on the Saturday before the clocks go forward. */
const NOW = Date.parse('2027-03-13T15:47:00Z');

test.each([
  ['in 20 minutes', '13T11:07'],
  ['20 minutes', '13T11:07'],
  ['in twenty-five minutes', '13T11:12'],
  ['in fourteen minutes', '13T11:01'],
  ['in half an hour', '13T11:17'],
  ['in an hour and a half', '13T12:17'],
  ['in 1 hour 30 minutes', '13T12:17'],
  ['in 24 hours', '14T11:47'],
  ['11:00', '13T11:00'],
  ['at eleven', '13T11:00'],
  ['at 3', '13T15:00'],
  ['at ten', '13T22:00'],
  ['at 12', '13T12:00'],
  ['09:00', '14T09:00'],
  ['9am', '14T09:00'],
  ['three thirty pm', '13T15:30'],
  ['half past four', '13T16:30'],
  ['quarter to five', '13T16:45'],
  ['tonight at 8', '13T20:00'],
  ['tomorrow at 9', '14T09:00'],
  ['tomorrow at 3', '14T15:00'],
  ['tomorrow at 5 in the morning', '14T05:00'],
  ['Monday 15:30', '15T15:30'],
  ['2027-03-20T04:00', '20T04:00'],
  ['2027-03-20T12:00:00Z', '20T08:00'],
])('reads "%s"', async (phrase, local) => {
  const at = await readWhen(phrase, ZONE, NOW);
  expect(new Date(at + offsetAt(at, ZONE)).toISOString().slice(8, 16)).toBe(local);
});

test.each(['', 'when I get home', 'tomorrow at 99', '2020-01-01 09:00', '5 minutes ago'])(
  'refuses "%s"',
  async (phrase) => {
    await expect(readWhen(phrase, ZONE, NOW)).rejects.toThrow(/Give/);
  },
);
