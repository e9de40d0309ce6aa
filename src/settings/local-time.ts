const formats = new Map<string, Intl.DateTimeFormat>();

/** Making a format takes far longer than using it. */
function format(locale: string, timeZone: string, options: Intl.DateTimeFormatOptions, at: number): string {
  const key = `${locale} ${timeZone}`;
  const made = formats.get(key) ?? new Intl.DateTimeFormat(locale, { ...options, timeZone });
  formats.set(key, made);
  return made.format(at);
}

const DAY_MS = 86_400_000;

/** What the zone's clocks show, as `2030-05-01 09:00:00`: Swedish writes it that way. */
const clockOf = (at: number, zone: string): string =>
  format('sv', zone, { dateStyle: 'short', timeStyle: 'medium' }, at);

export const dayOf = (at: number, zone: string): string => clockOf(at, zone).slice(0, 10);

export const inWords = (at: number, zone: string): string =>
  format('en-US', zone, { dateStyle: 'full', timeStyle: 'short' }, at);

/** How far the zone's clocks are ahead of UTC. Throws a RangeError for an unknown zone. */
export const offsetAt = (at: number, zone: string): number =>
  Date.parse(`${clockOf(at, zone).replace(' ', 'T')}Z`) - Math.floor(at / 1000) * 1000;

/**
 * When the zone's clocks show `wall`, which is given as if it were UTC. Of a time that comes twice this is the first,
 * and a time that is skipped moves on by the length of the gap.
 */
export function instantOf(wall: number, zone: string): number {
  const [early, late] = [wall - offsetAt(wall - DAY_MS, zone), wall - offsetAt(wall + DAY_MS, zone)];
  const shows = (at: number): boolean => at + offsetAt(at, zone) === wall;
  return shows(early) || !shows(late) ? early : late;
}
