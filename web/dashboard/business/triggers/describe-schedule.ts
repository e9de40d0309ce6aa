import cronstrue from 'cronstrue';
import type { Schedule } from '../../../../src/protocol/triggers.ts';

export const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'short' });

/** An expression that cannot be read is given as it is. */
export function describeSchedule(schedule: Schedule): string {
  if ('at' in schedule) return `Once, on ${moment.format(new Date(schedule.at))}`;
  const zone = schedule.time_zone ? ` (${schedule.time_zone})` : '';
  try {
    return cronstrue.toString(schedule.cron, { verbose: true, use24HourTimeFormat: true }) + zone;
  } catch {
    return schedule.cron + zone;
  }
}
