import ICAL from 'ical.js';
import { createZones, DAY_MS, ianaZone, UTC, type Zone } from './zones.ts';

export interface Moment {
  wall: number;
  zone: Zone;
  isDate: boolean;
}

export interface Span {
  start: Moment;
  /** The moment at which it ends if it begins at `start`, or at another one instead. */
  endAfter(start: Moment): number;
  /** Near enough to tell whether it is worth a closer look. */
  roughLengthMs: number;
}

/** One VEVENT: a single event, a series, or a change to a series. */
export interface Entry extends Span {
  uid?: string;
  sequence: number;
  title: string;
  place: string;
  notes: string;
  status: 'busy' | 'free' | 'declined' | 'cancelled';
  rules: string[];
  added: Span[];
  removed: Moment[];
  /** The instance of the series that this one stands in for, and whether for all later ones too. */
  replaces?: Moment & { onwards: boolean };
}

export interface Owner {
  timeZone: string;
  email: string;
}

type Parameters = Record<string, string | undefined>;
type Property = [name: string, parameters: Parameters, type: string, ...values: unknown[]];

export const instantOf = ({ wall, zone }: Moment): number => zone(wall);

const MAX_DURATION_MS = 10_000 * 365 * DAY_MS;

function spanOf(start: Moment, end?: Moment | string): Span {
  if (typeof end === 'object' && !start.isDate) {
    // Converting is the slow part, and most events are far from the days that are asked for.
    const endAfter = (other: Moment): number => instantOf(other) + instantOf(end) - instantOf(start);
    return { start, endAfter, roughLengthMs: end.wall - start.wall };
  }
  const duration = typeof end === 'string' ? ICAL.Duration.fromString(end) : undefined;
  const totalMs = typeof end === 'object' ? end.wall - start.wall : Math.max(0, duration?.toSeconds() ?? 0) * 1000;
  if (!(Math.abs(duration?.toSeconds() ?? 0) * 1000 <= MAX_DURATION_MS)) throw new Error('Not a duration.');
  // Days follow the clock through a change of daylight saving time; hours do not.
  const daysMs = start.isDate
    ? Math.max(1, Math.ceil(totalMs / DAY_MS)) * DAY_MS
    : ((duration?.weeks ?? 0) * 7 + (duration?.days ?? 0)) * DAY_MS;
  const restMs = start.isDate ? 0 : totalMs - daysMs;
  return { start, endAfter: ({ wall, zone }) => zone(wall + daysMs) + restMs, roughLengthMs: daysMs + restMs };
}

/** Each component is parsed alone, so that a broken one costs only itself. `doubtful` counts those, and unknown zones. */
export function readEntries(bytes: Uint8Array, owner: Owner): { entries: Entry[]; doubtful: number } {
  ICAL.design.strict = false;
  // A line may be folded in the middle of a character, so the bytes are unfolded before they are decoded.
  const unfolded = Buffer.from(bytes)
    .toString('latin1')
    .replace(/\r?\n[ \t]/g, '');
  const pieces = Buffer.from(unfolded, 'latin1')
    .toString()
    .split(/\n(?=BEGIN:V(?:EVENT|TIMEZONE|FREEBUSY)\b)/i);
  const components = (name: string): string[] => {
    const [begin, end] = [new RegExp(`^BEGIN:${name}`, 'i'), new RegExp(`(?<=\\nEND:${name})`, 'i')];
    return pieces.filter((piece) => begin.test(piece)).map((piece) => piece.split(end, 1)[0] as string);
  };
  const zoneNamed = createZones(components('VTIMEZONE'));
  const home = ianaZone(owner.timeZone) ?? UTC;
  let doubtful = 0;

  function momentOf(value: unknown, { tzid }: Parameters): Moment {
    const [, date, time, utc] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(Z)?)?/.exec(`${value}`) ?? [];
    const wall = Date.parse(`${date}T${time ?? '00:00:00'}Z`);
    if (Number.isNaN(wall)) throw new Error('Not a date.');
    const zone = utc ? UTC : time && tzid ? zoneNamed(tzid) : home;
    if (!zone) doubtful++;
    return { wall, zone: zone ?? home, isDate: !time };
  }

  function periodOf([start, end]: string[], parameters: Parameters): Span {
    return spanOf(momentOf(start, parameters), end?.includes('P') ? end : momentOf(end, parameters));
  }

  function entriesOf(text: string): Entry[] {
    const [kind, properties] = ICAL.parse(text) as [string, Property[]];
    const all = (wanted: string): [unknown, Parameters][] =>
      properties
        .filter(([name]) => name === wanted)
        .flatMap(([, parameters, , ...values]) => values.map((value): [unknown, Parameters] => [value, parameters]));
    const textOf = (name: string): string => `${all(name)[0]?.[0] ?? ''}`;
    const is = (name: string, value: string): boolean => textOf(name).toUpperCase() === value;
    const moments = (name: string): Moment[] => all(name).map((found) => momentOf(...found));

    if (kind === 'vfreebusy') {
      const plain = { sequence: 0, title: 'Busy', place: '', notes: '', rules: [], added: [], removed: [] };
      return all('freebusy')
        .filter(([, { fbtype }]) => fbtype !== 'FREE')
        .map(([period, parameters]) => ({ ...plain, ...periodOf(period as string[], parameters), status: 'busy' }));
    }

    const [replaced] = moments('recurrence-id');
    const start = moments('dtstart')[0] ?? replaced;
    if (!start) throw new Error('No start.');
    const span = spanOf(start, moments('dtend')[0] ?? (textOf('duration') || undefined));
    const declined = all('attendee').some(
      ([address, { partstat }]) =>
        partstat === 'DECLINED' && `${address}`.toLowerCase() === `mailto:${owner.email.toLowerCase()}`,
    );
    const free = is('transp', 'TRANSPARENT') || is('x-microsoft-cdo-busystatus', 'FREE');
    return [
      {
        ...span,
        uid: textOf('uid') || undefined,
        sequence: Number(textOf('sequence')) || 0,
        title: textOf('summary'),
        place: textOf('location'),
        notes: textOf('description'),
        status: is('status', 'CANCELLED') ? 'cancelled' : declined ? 'declined' : free ? 'free' : 'busy',
        rules: [...text.matchAll(/^RRULE[^:\n]*:(\S+)/gim)].map(([, rule]) => (rule as string).toUpperCase()),
        added: all('rdate').map(([value, parameters]) =>
          Array.isArray(value) ? periodOf(value, parameters) : { ...span, start: momentOf(value, parameters) },
        ),
        removed: moments('exdate'),
        replaces: replaced && { ...replaced, onwards: all('recurrence-id')[0]?.[1].range === 'THISANDFUTURE' },
      },
    ];
  }

  const entries = [...components('VEVENT'), ...components('VFREEBUSY')].flatMap((text) => {
    try {
      return entriesOf(text);
    } catch {
      doubtful++;
      return [];
    }
  });
  return { entries, doubtful };
}
