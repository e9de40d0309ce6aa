import { Temporal } from 'temporal-polyfill';
import { oneLine } from '../one-line.ts';
import { type CalendarEvent, findEvents, type Period } from './find-events.ts';
import { type Owner, readEntries } from './read-entries.ts';

export interface Question {
  /** `busy` holds times and nothing else. */
  view: 'events' | 'busy';
  /** `today`, `tomorrow` or YYYY-MM-DD. */
  from: string;
  days: number;
  search?: string;
}

const MAX_LINES = 150;
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

const dateText = (date: Temporal.PlainDate): string => `${WEEKDAYS[date.dayOfWeek - 1]} ${date}`;
const datesText = (first: Temporal.PlainDate, last: Temporal.PlainDate): string =>
  first.equals(last) ? dateText(first) : `${dateText(first)} to ${dateText(last)}`;

function periodText({ start, end }: Period, timeZone: string): string {
  const at = (ms: number): Temporal.ZonedDateTime =>
    Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone);
  const clock = (time: Temporal.ZonedDateTime): string => time.toPlainTime().toString({ smallestUnit: 'minute' });
  const [from, to] = [at(start), at(end)];
  const [first, last] = [from.toPlainDate(), to.toPlainDate()];
  if (start === end) return `${dateText(first)} ${clock(from)}`;
  if ([from, to].every((time) => time.equals(time.startOfDay())))
    return `${datesText(first, last.subtract({ days: 1 }))}, all day`;
  return `${dateText(first)} ${clock(from)} to ${first.equals(last) ? '' : `${dateText(last)} `}${clock(to)}`;
}

function busyPeriods(events: CalendarEvent[], within: Period): Period[] {
  const periods: Period[] = [];
  for (const event of events.filter(({ start, end, entry }) => entry.status === 'busy' && end > start)) {
    const [start, end] = [Math.max(event.start, within.start), Math.min(event.end, within.end)];
    const last = periods.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else periods.push({ start, end });
  }
  return periods;
}

function detailsOf({ entry: { title, place, notes, status } }: CalendarEvent): string {
  const label = status === 'busy' ? '' : ` (${status === 'free' ? 'not busy' : status})`;
  return [`: ${oneLine(title, 150) || '(no title)'}${label}`, oneLine(place, 100), oneLine(notes, 150)]
    .filter(Boolean)
    .join(' | ');
}

/** Answers a question from an ICS file, in the owner's time zone. It holds its thread until it is done. */
export function writeAgenda({
  bytes,
  owner,
  view,
  from,
  days,
  search = '',
}: Question & { bytes: Uint8Array; owner: Owner }): string {
  const { timeZone } = owner;
  const today = Temporal.Now.plainDateISO(timeZone);
  const first = /^\d/.test(from) ? Temporal.PlainDate.from(from) : today.add({ days: from === 'tomorrow' ? 1 : 0 });
  const midnight = (day: number): number => first.add({ days: day }).toZonedDateTime(timeZone).epochMilliseconds;
  const period = { start: midnight(0), end: midnight(days) };

  const read = readEntries(bytes, owner);
  const { events, doubtful } = findEvents(read.entries, period);
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const matches = ({ entry: { title, place, notes } }: CalendarEvent): boolean =>
    words.every((word) => `${title} ${place} ${notes}`.toLowerCase().includes(word));
  const items = view === 'busy' ? busyPeriods(events, period) : events.filter(matches);
  const lineOf = (item: Period | CalendarEvent): string =>
    `- ${periodText(item, timeZone)}${'entry' in item ? detailsOf(item) : ''}`;

  const range = datesText(first, first.add({ days: days - 1 }));
  return [
    `Today is ${dateText(today)}. ${view === 'busy' ? 'Busy times' : 'Events'} for ${range} (${timeZone}): ${items.length || 'none'}.`,
    ...(read.doubtful + doubtful ? ['Part of the calendar could not be read, so this may be incomplete.'] : []),
    ...items.slice(0, MAX_LINES).map(lineOf),
    ...(items.length > MAX_LINES ? ['The rest is left out. Ask for fewer days.'] : []),
  ].join('\n');
}
