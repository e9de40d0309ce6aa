import type { ServerEvent } from '../protocol/frames.ts';
import type { EventStream } from '../server/event-stream.ts';
import { askConfirmation, type Confirmation } from './confirmation.ts';
import { errorEvent } from './error-event.ts';
import { type ExchangeParts, startExchange } from './exchange.ts';

export interface StreamedTurn {
  chatId: string;
  text: string;
  stream: EventStream<ServerEvent>;
  /** Aborts when the reader leaves. */
  signal: AbortSignal;
  /** Holds each chat's open question, for the route that answers it. */
  confirmations: Map<string, Confirmation>;
}

/** A typed turn, told in the socket's events. It ends with `thinking_end` or `error`, and the chat keeps what was sent. */
export async function streamTurn(parts: ExchangeParts, turn: StreamedTurn): Promise<void> {
  const { chatId, text, stream, signal, confirmations } = turn;
  if (signal.aborted) return;
  let open: Confirmation | undefined;
  signal.addEventListener('abort', () => open?.withdraw());
  const exchange = startExchange(parts, {
    chatId,
    text,
    committed: Promise.resolve(),
    signal,
    approve({ call }) {
      signal.throwIfAborted();
      open = askConfirmation(call, stream.send);
      confirmations.set(chatId, open);
      return open.outcome.finally(() => confirmations.delete(chatId));
    },
  });
  let sent = 0;
  try {
    await exchange.stored;
    for await (const event of exchange.events) {
      if (event.type === 'text') {
        sent += event.text.length;
        stream.send({ type: 'thinking_delta', text: event.text });
      } else if (event.type === 'tool_start') {
        stream.send({ type: 'tool_status', tool: event.call.name, status: 'running' });
      }
    }
    stream.send({ type: 'thinking_end' });
  } catch (error) {
    // The chat may have been deleted.
    await exchange.keep(sent).catch(() => {});
    stream.send(errorEvent(error));
  }
  stream.end();
}
