import { instantOf, offsetAt } from '../../settings/local-time.ts';

const HOUR_MS = 3_600_000;
const UNITS = 'one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SMALL = [...UNITS, ...TEENS];
const NUMBER = new RegExp(`\\b(?:(${TENS.join('|')})(?:[ -](${UNITS.join('|')}))?|(${SMALL.join('|')}))\\b`, 'g');

/** Speech gives numbers and parts of an hour as words, most of which Chrono reads only as digits. */
const withDigits = (text: string): string =>
  text
    .toLowerCase()
    .replace(NUMBER, (_, tens, unit, small) =>
      String((tens ? 10 * (TENS.indexOf(tens) + 2) : 0) + SMALL.indexOf(unit ?? small) + 1),
    )
    .replace(/(?<![:\d])\b(\d{1,2}) ([0-5]\d)\b(?![:\d])/, '$1:$2')
    .replace(/\b(hours?) and a half\b/, '$1 30 minutes')
    .replace(/\bhalf past (\d{1,2})\b/, '$1:30')
    .replace(/\b(?:a )?quarter past (\d{1,2})\b/, '$1:15')
    .replace(/\b(?:a )?quarter to (\d{1,2})\b/, (_, hour) => `${hour - 1 || 12}:45`)
    .replace(/^(\d{1,2})$/, 'at $1');

/** The coming time that a phrase such as "in 20 minutes" or "tomorrow at 9" means in this zone. */
export async function readWhen(phrase: string, zone: string, now: number): Promise<number> {
  const { casual } = await import('chrono-node/en');
  const text = /^\d{4}-/.test(phrase) ? phrase : withDigits(phrase);
  const offset = offsetAt(now, zone);
  const [found] = casual.parse(text, { instant: new Date(now), timezone: offset / 60_000 }, { forwardDate: true });
  // A number that was left unread would put the reminder at a wrong time.
  if (!found || /\d|half|quarter/.test(text.replace(found.text, ''))) {
    throw new Error(`"${phrase}" is not a clear time. Give one like "in 20 minutes", "15:30" or "tomorrow 9am".`);
  }
  const { start } = found;
  let at = start.date().getTime();
  const bareHour = start.isCertain('hour') && !start.isCertain('meridiem') && !/\b0\d:|^\d{4}-/.test(text);
  const hour = start.get('hour') ?? 0;
  if (bareHour && hour >= 1 && hour <= 12) {
    // "At three" is the next three o'clock; on a named day, it is the one in waking hours.
    if (!start.isCertain('day') && !start.isCertain('weekday')) at -= at - 12 * HOUR_MS > now ? 12 * HOUR_MS : 0;
    else if (hour < 12 && (hour < 6 || at <= now)) at += 12 * HOUR_MS;
  }
  // Chrono knows only today's offset.
  if (!start.isCertain('timezoneOffset')) at = instantOf(at + offset, zone);
  if (at < now - 1000) throw new Error(`"${phrase}" has passed. Give a time that is still to come.`);
  return at;
}
