import { type ReactNode, useEffect, useState } from 'react';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const relative = new Intl.RelativeTimeFormat('en');
const date = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'medium' });

function describe(at: number): string {
  const ahead = at - Date.now();
  const apart = Math.abs(ahead);
  if (apart < MINUTE_MS) return ahead > 2000 ? 'in a moment' : 'just now';
  if (apart < HOUR_MS) return relative.format(Math.trunc(ahead / MINUTE_MS), 'minute');
  if (apart < DAY_MS) return relative.format(Math.round(ahead / HOUR_MS), 'hour');
  return apart < 7 * DAY_MS ? relative.format(Math.round(ahead / DAY_MS), 'day') : date.format(at);
}

/** "5 minutes ago" or "in 2 hours", kept current, with the exact time on hover. A dash for no time. */
export function Time({ at }: { at: string | null | undefined }): ReactNode {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  const time = Date.parse(at ?? '');
  if (!at || Number.isNaN(time)) return '–';
  return (
    <time dateTime={at} title={exact.format(time)}>
      {describe(time)}
    </time>
  );
}
