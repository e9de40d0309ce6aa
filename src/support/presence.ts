import { randomUUID } from 'node:crypto';
import { HEARTBEAT_MS } from '../protocol/support.ts';
import type { Bus } from '../queue/bus.ts';

/** Whether any operator has the inbox open. Inboxes keep saying so on the bus, so one that dies silently fades. */
export interface Presence {
  anyone(): boolean;
  /** Returns the function to call on leaving. */
  arrive(): () => void;
  /** Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void;
}

export function createPresence(bus: Bus): Presence {
  const inboxes = new Map<string, NodeJS.Timeout>();
  const listeners = new Set<() => void>();

  function note(id: string, here: boolean): void {
    const before = inboxes.size > 0;
    clearTimeout(inboxes.get(id));
    if (here) inboxes.set(id, setTimeout(note, HEARTBEAT_MS * 3, id, false).unref());
    else inboxes.delete(id);
    if (before === inboxes.size > 0) return;
    // Thousands of streams may be listening, and the live voice must get its turn between them.
    const waiting = [...listeners];
    (function tellSome(): void {
      for (const listener of waiting.splice(0, 50)) listener();
      if (waiting.length) setImmediate(tellSome);
    })();
  }
  bus.subscribe('operator_here', (id) => id && note(id, true));
  bus.subscribe('operator_left', (id) => id && note(id, false));
  // A node that has just started does not wait for the next heartbeat.
  bus.publish('operator_wanted');

  return {
    anyone: () => inboxes.size > 0,
    arrive() {
      const id = randomUUID();
      const sayHere = (): void => bus.publish('operator_here', id);
      const heartbeat = setInterval(sayHere, HEARTBEAT_MS);
      const unsubscribe = bus.subscribe('operator_wanted', sayHere);
      sayHere();
      return () => {
        unsubscribe();
        clearInterval(heartbeat);
        bus.publish('operator_left', id);
      };
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
