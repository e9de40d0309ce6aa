import ICAL from 'ical.js';
import { Temporal } from 'temporal-polyfill';
import { findIana } from 'windows-iana';

/** Turns a time on a zone's clocks, counted in milliseconds as if it were UTC, into the real moment. */
export type Zone = (wall: number) => number;

export const DAY_MS = 86_400_000;
export const UTC: Zone = (wall) => wall;

export function ianaZone(name: string): Zone | undefined {
  const zone: Zone = (wall) =>
    Temporal.PlainDateTime.from(new Date(wall).toISOString().slice(0, -1)).toZonedDateTime(name).epochMilliseconds;
  try {
    zone(0);
    return zone;
  } catch {
    return undefined;
  }
}

function definedZone(definition: string): Zone {
  const timezone = new ICAL.Timezone(ICAL.Component.fromString(definition));
  return (wall) => wall - timezone.utcOffset(ICAL.Time.fromJSDate(new Date(wall), true)) * 1000;
}

/** Looks up a TZID. A name that we know wins over the file's own VTIMEZONE, which is often stale or partial. */
export function createZones(definitions: string[]): (id: string) => Zone | undefined {
  const idOf = (text: string): string | undefined =>
    /^TZID[^:\n]*:(.*)$/im.exec(text)?.[1]?.replace(/\\(.)/g, '$1').trim();
  const defined = new Map(definitions.map((text) => [idOf(text), text]));
  const zones = new Map<string, Zone | undefined>();

  function find(id: string): Zone | undefined {
    // Some programs put a path of their own first, as in /mozilla.org/20050126_1/Europe/Berlin.
    const paths = id.includes('/') ? [3, 2].map((count) => id.split('/').slice(-count).join('/')) : [];
    const known = [...paths, ...findIana(id, '001')].map(ianaZone).find(Boolean);
    const definition = defined.get(id);
    return known ?? (definition ? definedZone(definition) : ianaZone(id));
  }

  return (id) => {
    if (!zones.has(id)) zones.set(id, find(id));
    return zones.get(id);
  };
}
