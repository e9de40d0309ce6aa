import type { Bus } from '../queue/bus.ts';
import type { Queue } from '../queue/queue.ts';
import type { Backlog, Notifications } from './notifications.ts';

export interface Outlets {
  /** Shows these in the orb. False when it is not open. */
  showInOrb(latest: Backlog['latest']): boolean;
  showOnDesktop(text: string): void;
  /** Does nothing when mail is not set up. */
  mailOwner(subject: string, text: string): Promise<void>;
}

/** Each outlet rests after it is used, and what comes meanwhile goes out as one. */
const REST_MS = { shown: 500, mailed: 60_000 };
const DESKTOP_REST_MS = 5000;

export function forwardNotifications(notifications: Notifications, outlets: Outlets, queue: Queue, bus: Bus): void {
  const restsUntil = { shown: 0, mailed: 0 };

  function show({ count, latest }: Backlog): number {
    bus.publish('notifications');
    if (outlets.showInOrb(latest)) return REST_MS.shown;
    const text = latest.at(-1)?.text ?? '';
    outlets.showOnDesktop(count === 1 ? text : `${count} notifications. The latest: ${text}`);
    return DESKTOP_REST_MS;
  }

  async function mail({ count, latest }: Backlog): Promise<number> {
    const rest = count > latest.length ? [`${count - latest.length} more are in the dashboard.`] : [];
    const subject = count === 1 ? (latest[0]?.text.replace(/\s+/g, ' ').slice(0, 80) ?? '') : `${count} notifications`;
    await outlets.mailOwner(`Beckon: ${subject}`, [...latest.map(({ text }) => text), ...rest].join('\n\n'));
    return REST_MS.mailed;
  }

  queue.work('notifications', 2, async ({ key }) => {
    const outlet = key as keyof typeof REST_MS;
    if (Date.now() < restsUntil[outlet]) return restsUntil[outlet];
    const backlog = await notifications.backlog(outlet);
    if (backlog.count === 0) return undefined;
    const restMs = outlet === 'shown' ? show(backlog) : await mail(backlog);
    restsUntil[outlet] = Date.now() + restMs;
    await backlog.clear();
    return undefined;
  });
}
