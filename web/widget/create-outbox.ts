import type { ApiError } from '../shared/call-api.ts';
import { newClientId } from '../shared/new-client-id.ts';
import { retryDelay } from '../shared/retry-delay.ts';
import type { Saved, SharedChat, Unsent } from './saved-chat.ts';

export interface Outbox {
  items(): Unsent[];
  add(text?: string): void;
  /** Takes items out, which lets the next one go. */
  remove(isDone: (item: Unsent) => boolean): void;
  flush(): void;
  stop(): void;
}

interface Courier {
  deliver(item: Unsent): Promise<void>;
  /** Says whether to try again unasked. */
  onFailure(item: Unsent, error: ApiError): boolean;
  onChange(): void;
}

/** Sends in order, one at a time, until the server has each. Its id makes a repeat harmless, from any tab. */
export function createOutbox(saved: Saved<SharedChat>, { deliver, onFailure, onChange }: Courier): Outbox {
  let sending: string | undefined;
  let timer: ReturnType<typeof setTimeout>;
  let failures = 0;
  let stopped = false;
  const items = (): Unsent[] => saved.read().outbox ?? [];

  function set(outbox: Unsent[]): void {
    saved.change({ outbox });
    onChange();
    void flush();
  }

  function remove(isDone: (item: Unsent) => boolean): void {
    if (!stopped && items().some(isDone)) set(items().filter((item) => !isDone(item)));
  }

  async function flush(): Promise<void> {
    const [first] = items();
    if (stopped || !first || first.id === sending) return;
    clearTimeout(timer);
    sending = first.id;
    try {
      await deliver(first);
      failures = 0;
      remove(({ id }) => id === first.id);
    } catch (fault) {
      // The stream may have confirmed it long before the call broke.
      if (stopped || items()[0]?.id !== first.id) return;
      sending = undefined;
      const error = fault as ApiError;
      if (onFailure(first, error)) timer = setTimeout(flush, error.retryAfterMs || retryDelay(failures++));
    }
  }

  return {
    items,
    add: (text) => set([...items(), { id: newClientId(), text }]),
    remove,
    flush,
    stop() {
      stopped = true;
    },
  };
}
