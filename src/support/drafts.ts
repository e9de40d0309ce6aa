import { EventEmitter } from 'node:events';

/** The answers that this process is writing. They are never stored: a reader who misses one gets the finished message. */
export interface Drafts {
  add(sessionId: string, text: string): void;
  /** The draft is finished, or void. */
  clear(sessionId: string): void;
  soFar(sessionId: string): string;
  /** `first` is true for the text that begins a draft. Returns a function that ends the subscription. */
  subscribe(sessionId: string, listener: (text: string, first: boolean) => void): () => void;
}

export function createDrafts(): Drafts {
  const drafts = new Map<string, string>();
  const events = new EventEmitter().setMaxListeners(0);
  const soFar = (id: string): string => drafts.get(id) ?? '';
  return {
    add(id, text) {
      const before = soFar(id);
      drafts.set(id, before + text);
      events.emit(id, text, before === '');
    },
    clear: (id) => void drafts.delete(id),
    soFar,
    subscribe(id, listener) {
      events.on(id, listener);
      return () => void events.off(id, listener);
    },
  };
}
