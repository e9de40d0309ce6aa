import type { Schedule } from '../../protocol/triggers.ts';
import { HttpError } from '../../server/http-error.ts';
import { instantOf, offsetAt } from '../../settings/local-time.ts';
import { nextTime } from './next-time.ts';

/** Lets "now" through, though it has passed by the time that it arrives. */
const GRACE_MS = 60_000;

const refusal = (why: string): HttpError => new HttpError(400, `schedule: ${why}.`);

/** Returns a schedule with its zone named, or its time in UTC. Fails with a 400 unless it will ever fire. */
export function checkSchedule(schedule: Schedule, ownersZone: string): Schedule {
  if ('at' in schedule) {
    const zoned = /(Z|[+-]\d\d:\d\d)$/.test(schedule.at);
    const at = zoned ? Date.parse(schedule.at) : instantOf(Date.parse(`${schedule.at}Z`), ownersZone);
    if (!(at > Date.now() - GRACE_MS)) throw refusal(`${schedule.at} has passed. It is ${new Date().toISOString()}`);
    if (new Date(at).getUTCFullYear() > 9000) throw refusal(`${schedule.at} is too far away`);
    return { at: new Date(at).toISOString() };
  }
  const checked = { cron: schedule.cron, time_zone: schedule.time_zone ?? ownersZone };
  try {
    offsetAt(0, checked.time_zone);
  } catch {
    throw refusal('time_zone must be a time zone such as Europe/London');
  }
  let next: number | undefined;
  try {
    // Croner would take a date as well.
    if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4,5})$/.test(checked.cron)) throw new Error('it has five fields');
    next = nextTime(checked, Date.now());
  } catch (error) {
    throw refusal(`cron must be like "30 9 * * 1-5": minute, hour, day, month, weekday (${(error as Error).message})`);
  }
  if (next === undefined) throw refusal(`"${checked.cron}" never comes`);
  return checked;
}
