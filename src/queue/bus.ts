import { EventEmitter } from 'node:events';

/**
 * Tells whoever is listening that something stored has changed. A message is only a hint to look at the database:
 * publish it after the commit, put nothing in it but an id, and expect that one may be missed or repeated.
 */
export interface Bus {
  publish(topic: string, id?: string): void;
  /** Returns a function that ends the subscription. */
  subscribe(topic: string, listener: (id: string | undefined) => void): () => void;
}

export function createBus(): Bus {
  const events = new EventEmitter().setMaxListeners(0);
  return {
    publish: (topic, id) => void events.emit(topic, id),
    subscribe(topic, listener) {
      events.on(topic, listener);
      return () => void events.off(topic, listener);
    },
  };
}
