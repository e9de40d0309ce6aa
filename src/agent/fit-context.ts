import type { Message, ModelRequest } from './language-model.ts';
import { ModelError } from './model-error.ts';

/** On the low side for English, so that other scripts, digits and JSON fit too. */
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 6;
/** Less of a text than this is of no use. */
const MIN_CLIPPED_TOKENS = 50;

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

/** Splits a history before each user message, so that no cut parts a call from its result, or notes from their turn. */
function exchangesOf(messages: Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    if (message.role === 'user' && !exchanges.at(-1)?.at(-1)?.aside) exchanges.push([message]);
    else exchanges.at(-1)?.push(message);
  }
  return exchanges;
}

const withoutNotes = (exchange: Message[]): Message[] => exchange.filter(({ aside }) => !aside);

/** Takes this many tokens off the notes, or drops them if too little would be left. */
function cutNotes(exchange: Message[], excess: number): Message[] {
  const [notes, ...rest] = exchange;
  if (excess <= 0 || !notes?.aside) return exchange;
  const room = estimateTokens(notes.text) - excess;
  return room < MIN_CLIPPED_TOKENS ? rest : [{ ...notes, text: clipToTokens(notes.text, room) }, ...rest];
}

/** Shortens the oldest tool results first, and the notes last. What the user wrote is never cut. */
function fitLatest(exchange: Message[], budget: number): Message[] {
  let excess = sum(exchange) - budget;
  const fitted = exchange.map((message) => {
    if (excess <= 0 || message.role !== 'tool') return message;
    const clipped = {
      ...message,
      text: clipToTokens(message.text, Math.max(MIN_CLIPPED_TOKENS, estimateTokens(message.text) - excess)),
    };
    excess -= tokensOf(message) - tokensOf(clipped);
    return clipped;
  });
  return cutNotes(fitted, excess);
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
  const sizes = [...earlier, withoutNotes(latest)].map(sum);
  let first = 0;
  let kept = 0;
  sizes.forEach((size, index) => {
    kept += size;
    if (kept <= budget) return;
    while (first < index && kept > budget / 2) kept -= sizes[first++] ?? 0;
  });
  // The notes differ from turn to turn, so they have no say in where the cuts lie, only in how many are made.
  const room = budget - sum(latest) + sum(withoutNotes(latest));
  while (kept > room) {
    const target = kept - budget / 2;
    while (first < earlier.length && kept > target) kept -= sizes[first++] ?? 0;
  }
  return { ...request, messages: [...earlier.slice(first).flat(), ...latest] };
}

/** The request without the older half of its exchanges or, after those, of its notes. Nothing when neither is left. */
export function halfTheHistory(request: ModelRequest): ModelRequest | undefined {
  const exchanges = exchangesOf(request.messages);
  if (exchanges.length > 1) return { ...request, messages: exchanges.slice(Math.floor(exchanges.length / 2)).flat() };
  const [latest = []] = exchanges;
  return latest[0]?.aside ? { ...request, messages: cutNotes(latest, Math.ceil(tokensOf(latest[0]) / 2)) } : undefined;
}
