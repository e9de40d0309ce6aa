import type { ServerEvent } from '../protocol/frames.ts';
import { type ExchangeParts, type Question, startExchange } from './exchange.ts';

/**
 * Runs a typed turn, tells it to `send` in the socket's events, and resolves to the answer. If it fails or is aborted,
 * the chat keeps what was sent.
 */
export async function streamTurn(
  parts: ExchangeParts,
  question: Pick<Question, 'chatId' | 'text' | 'signal' | 'approve'>,
  send?: (event: ServerEvent) => void,
): Promise<string> {
  question.signal.throwIfAborted();
  const exchange = startExchange(parts, { ...question, committed: Promise.resolve() });
  let answer = '';
  try {
    await exchange.stored;
    for await (const event of exchange.events) {
      if (event.type === 'text') {
        answer += event.text;
        send?.({ type: 'thinking_delta', text: event.text });
      } else if (event.type === 'tool_start') {
        send?.({ type: 'tool_status', tool: event.call.name, status: 'running' });
      }
    }
  } catch (error) {
    // The chat may have been deleted.
    if (send) await exchange.keep(answer.length).catch(() => {});
    throw error;
  }
  return answer.trim();
}
