import { EventEmitter } from 'node:events';
import { afterCommit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';

/**
 * Tells whoever is listening, on any node, that something stored has changed. A message is only a hint to look at the
 * database: publish it after the commit, keep it short, and expect that one may be missed or repeated.
 */
export interface Bus {
  publish(topic: string, id?: string): void;
  /** For code that does not see its transaction end. */
  publishOnCommit(trx: Database, topic: string, id?: string): void;
  /** Returns a function that ends the subscription. After messages may have been lost, each listener hears no id. */
  subscribe(topic: string, listener: (id: string | undefined) => void): () => void;
}

/** The bus of one process. With `forward`, what is published here is passed on as well. */
export function createBus(events = new EventEmitter(), forward?: Bus['publish']): Bus {
  events.setMaxListeners(0);
  function publish(topic: string, id?: string): void {
    forward?.(topic, id);
    events.emit(topic, id);
  }
  return {
    publish,
    publishOnCommit: (trx, topic, id) => afterCommit(trx, () => publish(topic, id)),
    subscribe(topic, listener) {
      events.on(topic, listener);
      return () => void events.off(topic, listener);
    },
  };
}
