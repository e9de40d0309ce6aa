import { RRuleTemporal } from 'rrule-temporal';
import { instantOf, type Moment } from './read-entries.ts';
import { DAY_MS } from './zones.ts';

const MAX_STEPS = 50_000;

const compact = (wall: number): string => new Date(wall).toISOString().replace(/[-:]|\.\d+/g, '');

/**
 * The starts that an RRULE gives between two times on its own clock. It counts on that clock, as if it were UTC, so
 * that it works in any zone that a file can define. Throws for a rule that is wrong or needs too many steps.
 */
export function expandRule(rule: string, first: Moment, fromWall: number, toWall: number): Moment[] {
  const [, year, month, day, hour = '23', minute = '59', second = '59', utc] =
    /UNTIL=(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z)?)?/.exec(rule) ?? [];
  const until = year ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`) : Number.POSITIVE_INFINITY;
  if (first.wall > toWall || until + DAY_MS < fromWall) return [];

  // Some servers write COUNT=-1 for no count.
  const parts = rule.split(';').filter((part) => part && !/^(UNTIL|X-|COUNT=(-|0$))/.test(part));
  return new RRuleTemporal({
    rruleString: `DTSTART:${compact(first.wall)}\nRRULE:${parts.join(';')}`,
    maxIterations: MAX_STEPS,
    maxCandidateEvaluations: MAX_STEPS,
  })
    .between(new Date(fromWall), new Date(Math.min(toWall, until + DAY_MS)), true)
    .map(({ epochMilliseconds }) => ({ ...first, wall: epochMilliseconds }))
    .filter((start) => !year || (utc ? instantOf(start) : start.wall) <= until);
}
