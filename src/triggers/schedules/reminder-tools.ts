import { z } from 'zod';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { newReminder, type Reminder } from '../../protocol/triggers.ts';
import { inWords } from '../../settings/local-time.ts';
import type { Settings } from '../../settings/settings.ts';
import { concerns } from '../concerns.ts';
import { pickOne } from '../pick-one.ts';
import { readWhen } from './read-when.ts';
import type { Reminders } from './reminders.ts';

const TOPIC = /remind|timer|alarm/i;
const CRON = /^[\d*][\d*,/-]*( [\w*,/#-]+){4}$/;

export function reminderTools(reminders: Reminders, settings: Settings): Toolbox {
  const all = async (): Promise<Reminder[]> => (await reminders.list({ limit: 1000 })).items;
  const describe = ({ text, due_at, schedule }: Reminder): string =>
    `"${text}" on ${inWords(Date.parse(due_at), settings.get('TIME_ZONE'))}${'cron' in schedule ? `, repeating (${schedule.cron})` : ''}`;

  const set = defineTool({
    name: 'set_reminder',
    description: 'Reminds the owner of something later.',
    access: 'manage',
    input: z.object({
      text: newReminder.shape.text.describe('What to say then'),
      when: z.string().trim().max(200).describe('"in 20 minutes", "15:30", "tomorrow 9am", or cron to repeat'),
    }),
    intent: ({ text, when }) => `remind you ${when}: ${text}`,
    async run({ text, when }) {
      if (/\b(every|each|daily|weekly)\b/i.test(when)) throw new Error('To repeat, give cron, such as "0 9 * * 1-5".');
      const schedule =
        CRON.test(when) && when.includes('*')
          ? { cron: when }
          : { at: new Date(await readWhen(when, settings.get('TIME_ZONE'), Date.now())).toISOString() };
      return `The reminder is set: ${describe(await reminders.create(text, schedule))}.`;
    },
  });
  const list = defineTool({
    name: 'list_reminders',
    description: 'Lists the reminders that are set.',
    access: 'private',
    input: z.object({}),
    intent: () => 'look at your reminders',
    async run() {
      const soonest = (await all()).sort((a, b) => a.due_at.localeCompare(b.due_at));
      return soonest.map((reminder) => `${describe(reminder)} (${reminder.id})`).join('\n') || 'There are none.';
    },
  });
  const cancel = defineTool({
    name: 'cancel_reminder',
    description: 'Cancels a reminder.',
    access: 'manage',
    input: z.object({ reminder: z.string().describe('Its id, or words from its text') }),
    intent: ({ reminder }) => `cancel the reminder ${reminder}`,
    async run({ reminder }) {
      const chosen = pickOne(await all(), reminder, ({ text }) => text);
      await reminders.cancel(chosen.id);
      return `Cancelled: ${describe(chosen)}.`;
    },
  });
  return {
    tools(occasion) {
      const unlisted = !concerns(occasion, TOPIC);
      return [set, { ...list, unlisted }, { ...cancel, unlisted }];
    },
  };
}
