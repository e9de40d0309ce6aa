import type { CreatedSession } from '../../src/protocol/support.ts';
import { remembered } from '../shared/remembered.ts';

/** A message that the server has not confirmed or, without `text`, a wish for a person. */
export interface Unsent {
  id: string;
  text?: string;
}

/** What every tab shares. The transcript itself stays on the server. */
export interface SharedChat {
  session?: CreatedSession;
  outbox?: Unsent[];
  /** Until this time a reply may come, so it is worth listening with the panel closed. */
  listenUntil?: number;
}

export interface Saved<Value> {
  read(): Partial<Value>;
  change(change: Partial<Value>): void;
}

/**
 * Storage for one visitor. What another left there is erased at once, and what another writes later is never read.
 * Where the browser blocks storage or has filled it, the value lasts as long as the page.
 */
export function savedChat<Value>(storage: 'localStorage' | 'sessionStorage', key: string, who: string): Saved<Value> {
  const slot = remembered(storage, key);
  const prefix = `${who}\n`;
  let unsaved: string | undefined;
  if (slot.read() && !slot.read().startsWith(prefix)) slot.write('');

  function read(): Partial<Value> {
    const text = unsaved ?? slot.read();
    return text.startsWith(prefix) ? JSON.parse(text.slice(prefix.length)) : {};
  }

  return {
    read,
    change(change) {
      const text = prefix + JSON.stringify({ ...read(), ...change });
      slot.write(text);
      unsaved = slot.read() === text ? undefined : text;
    },
  };
}
