import { Cron } from 'croner';
import type { Schedule } from '../../protocol/triggers.ts';
import { instantOf, offsetAt } from '../../settings/local-time.ts';

const DAY_MS = 86_400_000;

/**
 * The first time of a repeating schedule after `after`, if there is one. When the clocks change, a schedule for
 * certain hours still fires once, and one for every hour keeps its pace. Croner only walks the wall clock.
 */
export function nextTime(schedule: Schedule, after: number): number | undefined {
  if ('at' in schedule) return undefined;
  const { cron, time_zone: zone = 'UTC' } = schedule;
  const pattern = new Cron(cron, { utcOffset: 0 });
  const nextWall = (wall: number): number | undefined => pattern.nextRun(new Date(wall))?.getTime();
  const offsets = [...new Set([after - DAY_MS, after, after + DAY_MS].map((at) => offsetAt(at, zone)))];
  const everyHour = cron === '@hourly' || /^(\*|0-23)(\/1)?$/.test(cron.split(/\s+/).at(-4) ?? '');

  function firstUnder(offset: number): number[] {
    for (let wall = nextWall(after + offset); wall !== undefined; wall = nextWall(wall)) {
      const passing = everyHour && offsetAt(wall - offset, zone) === offset ? [wall - offset] : [];
      const coming = [...passing, instantOf(wall, zone)].filter((at) => at > after);
      // It goes round again only in an hour that comes twice, past the times that have had their turn.
      if (coming.length || offset !== offsetAt(after, zone)) return coming;
    }
    return [];
  }
  const times = offsets.flatMap(firstUnder);
  return times.length ? Math.min(...times) : undefined;
}
