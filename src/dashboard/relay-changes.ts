import { type Changed, TOPICS, type Topic } from '../protocol/dashboard.ts';
import type { Bus } from '../queue/bus.ts';

const GATHER_MS = 30;
const PAUSE_MS = 500;

/**
 * Reports the first change almost at once, and then at most twice a second, so that a burst of signals does not
 * become a burst of page queries. Returns the functions that end it.
 */
export function relayChanges(bus: Bus, send: (event: Changed) => void): (() => void)[] {
  const changed = new Set<Topic>();
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    timer = changed.size > 0 ? setTimeout(flush, PAUSE_MS) : undefined;
    if (timer) send({ type: 'changed', topics: [...changed] });
    changed.clear();
  }

  const subscriptions = TOPICS.map((topic) =>
    bus.subscribe(topic, () => {
      changed.add(topic);
      timer ??= setTimeout(flush, GATHER_MS);
    }),
  );
  return [...subscriptions, () => clearTimeout(timer)];
}
