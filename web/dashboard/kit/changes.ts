import { createContext } from 'react';
import { type Changed, TOPICS, type Topic } from '../../../src/protocol/dashboard.ts';

export interface Changes {
  /** Returns a function that ends the subscription. */
  subscribe(topics: readonly Topic[], listener: () => void): () => void;
  /** Has everything on the page read again. */
  refresh(): void;
  onConnection(listener: (connected: boolean) => void): () => void;
}

export const ChangesContext = createContext<Changes>(undefined as never);

const RECONNECT_MS = 1500;

/**
 * The tab's one stream of changes. A browser allows six connections to a host over all its tabs, so a hidden tab
 * gives its stream up, and catches up when it is shown again.
 */
export function createChanges(): Changes {
  const subscribers = new Set<{ topics: readonly Topic[]; listener(): void }>();
  const watchers = new Set<(connected: boolean) => void>();
  let stream: EventSource | undefined;
  let retry: number | undefined;

  function announce(changed: readonly Topic[]): void {
    for (const { topics, listener } of subscribers) {
      if (changed === TOPICS || topics.some((topic) => changed.includes(topic))) listener();
    }
  }

  function report(connected: boolean): void {
    for (const watcher of watchers) watcher(connected);
    if (connected) announce(TOPICS);
  }

  function connect(): void {
    stream?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    stream = new EventSource('/v1/dashboard/events');
    stream.addEventListener('changed', ({ data }) => announce((JSON.parse(data) as Changed).topics));
    stream.onopen = () => report(true);
    // A browser gives up for good on an error status, such as a tunnel's while Beckon restarts.
    stream.onerror = () => {
      report(false);
      retry = setTimeout(connect, RECONNECT_MS);
    };
  }

  document.addEventListener('visibilitychange', connect);
  connect();
  return {
    subscribe(topics, listener) {
      const subscriber = { topics, listener };
      subscribers.add(subscriber);
      return () => void subscribers.delete(subscriber);
    },
    refresh: () => announce(TOPICS),
    onConnection(listener) {
      watchers.add(listener);
      return () => void watchers.delete(listener);
    },
  };
}
