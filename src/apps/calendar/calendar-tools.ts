import { z } from 'zod';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Settings } from '../../settings/settings.ts';
import { CALENDAR_NOT_SET_UP, type Calendar } from './calendar.ts';

const isDay = (text: string): boolean => /^(today|tomorrow)$/.test(text) || z.iso.date().safeParse(text).success;

const period = z.object({
  from: z
    .string()
    .toLowerCase()
    .overwrite((text) => text.replace(/(?<=\d)[t ].*/, '') || 'today')
    .refine(isDay, 'must be today, tomorrow or YYYY-MM-DD')
    .describe('today, tomorrow or YYYY-MM-DD')
    .default('today'),
  days: z.coerce.number<number>().int().min(1).max(366).default(7),
});

function inWords({ from, days }: z.output<typeof period>): string {
  const day = /^\d/.test(from)
    ? new Date(from).toLocaleDateString('en-US', { month: 'long', day: 'numeric', timeZone: 'UTC' })
    : from;
  return days === 1 ? day : `${days} days from ${day}`;
}

export function calendarTools(calendar: Calendar, settings: Settings): Toolbox {
  const readCalendar = defineTool({
    name: 'read_calendar',
    description: "Lists the events in the owner's calendar.",
    access: 'private',
    untrusted: true,
    input: period.extend({ search: z.string().optional() }),
    intent: (args) => `look at your calendar for ${inWords(args)}`,
    run: (args) => calendar.ask({ ...args, view: 'events' }),
  });

  const busyTimes = defineTool({
    name: 'busy_times',
    description: 'Lists the times when the owner is busy.',
    access: 'business',
    input: period,
    intent: (args) => `check your busy times for ${inWords(args)}`,
    // Outsiders read this tool's errors too, and the real ones name the calendar's host.
    run: (args) =>
      calendar
        .ask({ ...args, view: 'busy' })
        .catch(() =>
          Promise.reject(
            new Error('The calendar cannot be read right now, so it is not known when the owner is free.'),
          ),
        ),
  });

  return {
    tools() {
      const unavailable = settings.get('CALENDAR_URL') ? undefined : CALENDAR_NOT_SET_UP;
      return [readCalendar, busyTimes].map((tool) => ({ ...tool, unavailable }));
    },
  };
}
