import { expandRule } from './expand-rule.ts';
import { type Entry, instantOf, type Moment, type Span } from './read-entries.ts';
import { DAY_MS } from './zones.ts';

export interface Period {
  start: number;
  end: number;
}

export type CalendarEvent = Period & { entry: Entry };

/** No clock is further than this from another. */
const SLACK_MS = 2 * DAY_MS;
const MAX_EVENTS = 50_000;

const dayOf = ({ wall }: Moment): number => Math.floor(wall / DAY_MS);

/** Tells whether an instance is one of `moments`. Files mix dates and times here, and then the day decides. */
function among(moments: Moment[]): (start: Moment) => boolean {
  const byDay = Map.groupBy(moments, dayOf);
  return (start) =>
    [-1, 0, 1].some((step) =>
      byDay.get(dayOf(start) + step)?.some((moment) => {
        if (moment.isDate || (start.isDate && moment.wall % DAY_MS === 0)) return step === 0;
        return instantOf(moment) === instantOf(start);
      }),
    );
}

/** Files keep the change to an instance after a later version of the series has lost that instance. */
function hasDropped(master: Entry, { sequence, replaces }: Entry): boolean {
  if (!replaces || master.sequence <= sequence) return false;
  const [from, to] = [replaces.wall - SLACK_MS, replaces.wall + SLACK_MS];
  const repeats = master.rules.flatMap((rule) => expandRule(rule, master.start, from, to));
  const instance = [master.start, ...master.added.map(({ start }) => start), ...repeats].find(among([replaces]));
  return !instance || among(master.removed)(instance);
}

function eventsOfSeries(versions: Entry[], period: Period): CalendarEvent[] {
  const events = new Map<string, CalendarEvent>();
  const earliest = ({ roughLengthMs }: Span): number => period.start - Math.max(0, roughLengthMs) - SLACK_MS;
  const latest = period.end + SLACK_MS;

  function add(entry: Entry, span: Span, moment: Moment): void {
    if (entry.status === 'cancelled' || moment.wall < earliest(span) || moment.wall > latest) return;
    const start = instantOf(moment);
    const end = Math.max(start, span.endAfter(moment));
    const overlaps = start < period.end && (end > period.start || start === period.start);
    if (overlaps) events.set(`${start} ${end} ${entry.title}`, { start, end, entry });
  }

  const entries = [...Map.groupBy(versions, ({ replaces }) => replaces?.wall).values()].flatMap((same) => {
    const newest = same.reduce((most, { sequence }) => Math.max(most, sequence), Number.NEGATIVE_INFINITY);
    return same.filter(({ sequence }) => sequence === newest);
  });
  const masters = entries.filter(({ replaces }) => !replaces);
  if (masters.length && masters.every(({ status }) => status === 'cancelled')) return [];
  for (const entry of entries) {
    const isNear = entry.start.wall >= earliest(entry) && entry.start.wall <= latest;
    if (entry.replaces && isNear && !masters.some((master) => hasDropped(master, entry)))
      add(entry, entry, entry.start);
  }

  const isReplaced = among(entries.flatMap(({ replaces }) => replaces ?? []));
  // From each change that holds onwards, the series goes on with that change's details and shift in time.
  const changes = entries
    .flatMap((entry) => {
      const { start, replaces } = entry;
      if (!replaces?.onwards) return [];
      const from = instantOf(replaces);
      return {
        entry,
        from,
        shift: start.zone === replaces.zone ? start.wall - replaces.wall : instantOf(start) - from,
      };
    })
    .sort((a, b) => a.from - b.from);

  for (const master of masters) {
    const isRemoved = among(master.removed);
    const stages = [{ entry: master, from: Number.NEGATIVE_INFINITY, shift: 0 }, ...changes];
    for (const [index, { entry, shift }] of stages.entries()) {
      const repeats = master.rules.flatMap((rule) =>
        expandRule(rule, master.start, earliest(entry) - shift, latest - shift),
      );
      for (const span of [master, ...master.added, ...repeats.map((start) => ({ ...master, start }))]) {
        const { start } = span;
        if (changes.length && stages.findLastIndex(({ from }) => from <= instantOf(start)) !== index) continue;
        if (isRemoved(start) || isReplaced(start)) continue;
        add(entry, index ? entry : span, { ...start, wall: start.wall + shift });
      }
    }
  }
  return [...events.values()];
}

/** Every event that touches the period, in order. `doubtful` counts the series that could not be worked out. */
export function findEvents(entries: Entry[], period: Period): { events: CalendarEvent[]; doubtful: number } {
  const events: CalendarEvent[] = [];
  let doubtful = 0;
  for (const versions of Map.groupBy(entries, (entry) => entry.uid ?? entry).values()) {
    try {
      for (const event of eventsOfSeries(versions, period)) events.push(event);
    } catch {
      doubtful++;
    }
    if (events.length > MAX_EVENTS) throw new Error('Too many events.');
  }
  return { events: events.sort((a, b) => a.start - b.start || b.end - a.end), doubtful };
}
