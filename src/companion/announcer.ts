import type { Logger } from 'pino';
import type { Announcement } from '../protocol/notifications.ts';
import type { Errands } from './errands.ts';

interface Setup {
  nextAnnouncement(presentSince: Date): Promise<Announcement | undefined>;
  /** Neither of them is speaking, and no reply is on its way. */
  isQuiet(): boolean;
  say(announcement: Announcement): void;
  errands: Errands;
  log: Logger;
}

const TICK_MS = 250;
/** A shorter silence may be the owner drawing breath to answer. It also lets a burst gather. */
const QUIET_TICKS = 6;
/** How often to look without being nudged, which is how the end of quiet hours is noticed. */
const LOOK_EVERY_MS = 30_000;
/** What comes soon after an announcement waits, to be summed up with whatever follows it. */
const REST_MS = 15_000;

/** Waits for quiet moments, and has errands and notifications said in them. */
export function startAnnouncer({ nextAnnouncement, isQuiet, say, errands, log }: Setup): {
  nudge(): void;
  stop(): void;
} {
  const presentSince = new Date();
  let quietTicks = 0;
  let lookAt = 0;
  let restsUntil = 0;
  let stopped = false;

  async function tick(): Promise<void> {
    quietTicks = isQuiet() ? quietTicks + 1 : 0;
    const errand = quietTicks > 0 && errands.next();
    if (errand) return say(errand);
    if (errands.awaitsAnswer() || quietTicks < QUIET_TICKS || performance.now() < lookAt) return;
    lookAt = performance.now() + LOOK_EVERY_MS;
    const announcement = await nextAnnouncement(presentSince);
    if (!announcement || stopped) return;
    if (!isQuiet() || (!announcement.urgent && performance.now() < restsUntil)) {
      lookAt = Math.min(lookAt, announcement.urgent ? 0 : restsUntil);
      return;
    }
    restsUntil = performance.now() + REST_MS;
    // If it is cut off before its first word, it is still waiting at the next quiet moment.
    lookAt = 0;
    quietTicks = 0;
    say(announcement);
  }

  const timer = setInterval(
    () => tick().catch((error: Error) => log.debug({ err: error }, 'Notifications could not be read.')),
    TICK_MS,
  );
  return {
    nudge() {
      lookAt = Math.min(lookAt, performance.now() + 1000);
    },
    stop() {
      stopped = true;
      clearInterval(timer);
    },
  };
}
