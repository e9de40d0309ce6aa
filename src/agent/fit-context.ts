import type { Message, ModelRequest } from './language-model.ts';
import { ModelError } from './model-error.ts';

/** On the low side for English, so that other scripts, digits and JSON fit too. */
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 6;

export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

const tokensOf = (message: Message): number =>
  TOKENS_PER_MESSAGE +
  estimateTokens(message.text) +
  (message.role === 'assistant' && message.calls ? estimateTokens(JSON.stringify(message.calls)) : 0);

const sum = (messages: Message[]): number => messages.reduce((total, message) => total + tokensOf(message), 0);

/** Cuts text to about this many tokens, and says so at its end. */
export function clipToTokens(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, tokens - 10) * BYTES_PER_TOKEN));
  return `${text.slice(0, read)}\n[The rest is cut off.]`;
}

/** Splits a history before each user message, so that no cut parts a call from its result. */
function exchangesOf(messages: Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    if (message.role === 'user') exchanges.push([message]);
    else exchanges.at(-1)?.push(message);
  }
  return exchanges;
}

/** Shortens the oldest tool results first. What the user wrote is never cut. */
function fitLatest(exchange: Message[], budget: number): Message[] {
  let excess = sum(exchange) - budget;
  return exchange.map((message) => {
    if (excess <= 0 || message.role !== 'tool') return message;
    const clipped = {
      ...message,
      text: clipToTokens(message.text, Math.max(50, estimateTokens(message.text) - excess)),
    };
    excess -= tokensOf(message) - tokensOf(clipped);
    return clipped;
  });
}

/**
 * Drops the oldest exchanges until a request fits. It drops about half of the room at a time, and always at the same
 * places, so that the start of the prompt stays cacheable for many turns.
 */
export function fitContext(request: ModelRequest, contextTokens: number): ModelRequest {
  const fixed = estimateTokens(request.system) + estimateTokens(JSON.stringify(request.tools));
  const budget = contextTokens - request.maxOutputTokens - fixed;
  const exchanges = exchangesOf(request.messages);
  const latest = fitLatest(exchanges.pop() ?? [], budget);
  if (sum(latest) > budget) {
    throw new ModelError(
      'generic',
      `That is too long for this model, which has room for about ${Math.max(0, budget) * BYTES_PER_TOKEN} characters. Shorten it, or choose a model with a larger context.`,
    );
  }

  // One long paste must not push everything else out.
  const earlier = exchanges.map((exchange) =>
    exchange.map((message) => ({ ...message, text: clipToTokens(message.text, Math.floor(budget / 3)) })),
  );
  const sizes = [...earlier, latest].map(sum);
  let first = 0;
  let kept = 0;
  sizes.forEach((size, index) => {
    kept += size;
    if (kept <= budget) return;
    while (first < index && kept > budget / 2) kept -= sizes[first++] ?? 0;
  });
  return { ...request, messages: [...earlier.slice(first).flat(), ...latest] };
}

/** The request without the older half of its exchanges, or nothing when only the latest is left. */
export function halfTheHistory(request: ModelRequest): ModelRequest | undefined {
  const exchanges = exchangesOf(request.messages);
  if (exchanges.length < 2) return undefined;
  return { ...request, messages: exchanges.slice(Math.floor(exchanges.length / 2)).flat() };
}
