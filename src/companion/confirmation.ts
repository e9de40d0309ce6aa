import { randomUUID } from 'node:crypto';
import type { ToolCall } from '../agent/language-model.ts';
import type { ServerEvent } from '../protocol/frames.ts';

/** One open question to the owner: may this tool run? Only the first way that it ends counts. */
export interface Confirmation {
  id: string;
  openedAt: number;
  /** True, or a sentence that tells the model why not. */
  outcome: Promise<true | string>;
  /** `byClient` is a `confirmation_response`. Any other ending is announced, so that the client closes its prompt. */
  answer(approve: boolean, byClient: boolean): void;
  /** The turn is over before an answer came. */
  withdraw(): void;
}

const TIMEOUT_SECONDS = 30;

export function askConfirmation({ name: tool, args }: ToolCall, send: (event: ServerEvent) => void): Confirmation {
  const id = randomUUID();
  const outcome = Promise.withResolvers<true | string>();
  let open = true;

  function close(result: true | string, byClient = false): void {
    if (!open) return;
    open = false;
    clearTimeout(timer);
    if (!byClient) send({ type: 'confirmation_timeout', request_id: id, tool });
    outcome.resolve(result);
  }

  const timer = setTimeout(close, TIMEOUT_SECONDS * 1000, 'Not run: the owner did not approve it in time.');
  send({ type: 'confirmation_request', request_id: id, tool, args, timeout_seconds: TIMEOUT_SECONDS });
  return {
    id,
    openedAt: performance.now(),
    outcome: outcome.promise,
    answer: (approve, byClient) => close(approve || 'Not run: the owner denied it.', byClient),
    withdraw: () => close('Not run: the owner moved on without approving it.'),
  };
}
