import type { Announcement, Notification } from '../protocol/notifications.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import type { Settings } from '../settings/settings.ts';
import type { Notifications } from './notifications.ts';
import { inQuietHours } from './quiet-hours.ts';

const MAX_SPOKEN_CHARACTERS = 280;
const MAX_DETAIL_CHARACTERS = 1500;

/** A long text is cut after a sentence; the owner can ask for the rest. */
function gist({ text }: Notification): string {
  const line = text.replace(/\s+/g, ' ').trim();
  const cut =
    line.length <= MAX_SPOKEN_CHARACTERS
      ? line
      : line.slice(0, MAX_SPOKEN_CHARACTERS).replace(/(?<=[.!?]) [^.!?]*$| \S*$/, '');
  return /[.!?…]$/.test(cut) ? cut : `${cut}.`;
}

/** Reminders are said in full. Of the rest, one or two are said, and more are summed up. */
function wordsFor(latest: Notification[], count: number): string {
  const { reminders = [], others = [] } = Object.groupBy(latest, ({ kind }) =>
    kind === 'reminder' ? 'reminders' : 'others',
  );
  const rest = count - reminders.length;
  const foremost = others.findLast(({ kind }) => kind === 'escalation') ?? others.at(-1);
  const news =
    rest <= 2
      ? others.map(gist)
      : [
          `You have ${rest} new notifications.`,
          ...(foremost ? [`One of them: ${gist(foremost)}`] : []),
          'Ask me if you want more.',
        ];
  return [...reminders.map(({ text }) => (/[.!?]$/.test(text) ? text : `${text}.`)), ...news].join(' ');
}

/** What to say now to an owner who has been here since `presentSince`, if anything. It needs no model. */
export async function nextAnnouncement(
  notifications: Notifications,
  settings: Settings,
  presentSince: Date,
): Promise<Announcement | undefined> {
  const { count, latest, clear } = await notifications.backlog('announced');
  if (!latest[0] || inQuietHours(settings.get('QUIET_HOURS'), settings.get('TIME_ZONE'), new Date())) return undefined;
  const missed = new Date(latest[0].created_at) < presentSince;
  const list = latest
    .map(({ created_at, text }) => `- ${created_at}: ${text.slice(0, MAX_DETAIL_CHARACTERS)}`)
    .join('\n');
  return {
    words: `${missed ? 'While you were away: ' : ''}${wordsFor(latest, count)}`,
    detail: readPrompt('notifications', { list }),
    urgent: latest.some(({ kind }) => kind === 'reminder' || kind === 'escalation'),
    done: clear,
  };
}
