import type { Core } from '../core.ts';
import type { Job } from '../queue/queue.ts';
import type { Backlog, Notifications } from './notifications.ts';

interface Outlets {
  /** Shows these in the orb. False when it is not open. */
  showInOrb(latest: Backlog['latest']): boolean;
  showOnDesktop(text: string): void;
  /** Does nothing when mail is not set up. */
  mailOwner(subject: string, text: string): Promise<void>;
}

/** Each outlet rests after it is used, and what comes meanwhile goes out as one. */
const REST_MS = { orb: 500, desktop: 5000, mail: 60_000 };

/** Only the owner node has an orb and a desktop, and mail is left to the nodes that can send it. */
export function forwardNotifications(
  { queue, nodes }: Pick<Core, 'queue' | 'nodes'>,
  notifications: Notifications,
  outlets: Outlets,
): void {
  let showAfter = 0;

  async function show({ commit }: Job): Promise<number | undefined> {
    if (Date.now() < showAfter) return showAfter;
    const { count, latest, clear } = await notifications.backlog('shown');
    if (count === 0) return;
    // Cleared first, so that none is shown twice. One that a crash swallows here is still listed, and still said aloud.
    await clear(commit);
    const inOrb = outlets.showInOrb(latest);
    const text = latest.at(-1)?.text ?? '';
    if (!inOrb) outlets.showOnDesktop(count === 1 ? text : `${count} notifications. The latest: ${text}`);
    showAfter = Date.now() + (inOrb ? REST_MS.orb : REST_MS.desktop);
  }

  async function mail({ commit }: Job): Promise<number | undefined> {
    const { count, latest, clear } = await notifications.backlog('mailed');
    if (count === 0) return;
    const mailAfter = (await notifications.clearedAt('mailed')) + REST_MS.mail;
    if (Date.now() < mailAfter) return mailAfter;
    const rest = count > latest.length ? [`${count - latest.length} more are in the dashboard.`] : [];
    const subject = count === 1 ? (latest[0]?.text.replace(/\s+/g, ' ').slice(0, 80) ?? '') : `${count} notifications`;
    // Fails on a node that has stalled and lost this job.
    await commit(async () => {});
    await outlets.mailOwner(`Beckon: ${subject}`, [...latest.map(({ text }) => text), ...rest].join('\n\n'));
    await clear(commit);
  }

  queue.work('notifications-shown', 1, show, { only: () => nodes.isOwner });
  queue.work('notifications-mailed', 1, mail, { only: () => nodes.canUse('email_owner'), drains: true });
}
