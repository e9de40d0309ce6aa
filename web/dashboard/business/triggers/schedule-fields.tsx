import { type ReactNode, useId, useState } from 'react';
import type { Schedule } from '../../../../src/protocol/triggers.ts';
import { Field } from '../../kit/field.tsx';
import { useTimeZone } from '../parts/use-time-zone.ts';
import { describeSchedule } from './describe-schedule.ts';

interface Props {
  /** What it was when the form opened. */
  initial: Schedule | null;
  /** The words for having no schedule, where that is allowed. */
  none?: string;
  onChange(schedule: Schedule | null): void;
}

interface Draft {
  /** `none`, `once`, `cron`, or the weekday field of a schedule for one time of day. */
  kind: string;
  time: string;
  at: string;
  cron: string;
  zone: string;
}

const WEEK = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const KINDS: Record<string, string> = {
  once: 'Once',
  'on *': 'Every day',
  'on 1-5': 'Every weekday',
  ...Object.fromEntries(WEEK.map((day, index) => [`on ${(index + 1) % 7}`, `Every ${day}`])),
  cron: 'Another pattern (cron)',
};

function draftOf(schedule: Schedule | null, kind: string): Draft {
  const blank = { kind, time: '09:00', at: '', cron: '0 * * * *', zone: '' };
  if (!schedule) return blank;
  // Swedish writes the local time almost as a datetime-local field wants it.
  if ('at' in schedule) return { ...blank, kind: 'once', at: new Date(schedule.at).toLocaleString('sv').slice(0, 16) };
  const [, minute = '0', hour = '9', days] = /^(\d+) (\d+) \* \* (\S+)$/.exec(schedule.cron) ?? [];
  return {
    ...blank,
    kind: `on ${days}` in KINDS ? `on ${days}` : 'cron',
    time: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`,
    cron: schedule.cron,
    zone: schedule.time_zone ?? '',
  };
}

function scheduleOf({ kind, time, at, cron, zone }: Draft): Schedule | null {
  if (kind === 'none') return null;
  if (kind === 'once') return Number.isNaN(Date.parse(at)) ? null : { at: new Date(at).toISOString() };
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  return {
    cron: kind === 'cron' ? cron : `${minute} ${hour} * * ${kind.slice(3)}`,
    time_zone: zone.trim() || undefined,
  };
}

export function ScheduleFields({ initial, none, onChange }: Props): ReactNode {
  const [draft, setDraft] = useState(() => draftOf(initial, none ? 'none' : 'once'));
  const ownersZone = useTimeZone();
  const zones = useId();
  const bound = (name: keyof Draft): Partial<Parameters<typeof Field>[0]> => ({
    value: draft[name],
    onChange({ target }): void {
      const next = { ...draft, [name]: target.value };
      setDraft(next);
      onChange(scheduleOf(next));
    },
  });
  const { kind } = draft;
  const schedule = scheduleOf(draft);
  return (
    <>
      <div className="columns narrow">
        <Field label="Schedule" options={{ ...(none && { none }), ...KINDS }} {...bound('kind')} />
        {kind === 'once' && <Field label="Date and time" type="datetime-local" required {...bound('at')} />}
        {kind.startsWith('on ') && <Field label="Time" type="time" required {...bound('time')} />}
        {kind === 'cron' && (
          <Field label="Cron" code required hint="Minute, hour, day, month, weekday." {...bound('cron')} />
        )}
        {schedule && 'cron' in schedule && (
          <Field label="Time zone" list={zones} placeholder={ownersZone} {...bound('zone')} />
        )}
      </div>
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <p className={schedule ? 'callout calm' : 'unseen'} role="status">
        {schedule && describeSchedule(schedule)}
      </p>
    </>
  );
}
