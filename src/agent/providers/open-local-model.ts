import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { openLlama } from '../../models/llama/open-llama.ts';
import type { ModelStore } from '../../models/store/model-store.ts';
import type { LanguageModel, ModelEvent, ModelRequest } from '../language-model.ts';
import { ModelError } from '../model-error.ts';
import type { ModelChoice } from './model-choice.ts';
import { toChatRequest } from './to-chat-request.ts';
import { withoutReasoning } from './without-reasoning.ts';

/** The embedded model. */
export async function openLocalModel(
  choice: ModelChoice,
  setup: { store: ModelStore; log: Logger },
): Promise<LanguageModel> {
  const llama = await openLlama(choice.model.trim() || 'auto', choice.contextTokens, setup);
  const contextTokens = await llama.call('contextTokens', undefined);
  let warming: AbortController | undefined;
  let lastWarming: Promise<void> | undefined;

  async function* events(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    // Resumed afterwards, it would replace this newer prompt with its own.
    if (!request.background) warming?.abort();
    try {
      for await (const event of llama.stream('chat', toChatRequest(request), signal)) {
        if (event.type === 'overflow') {
          const message = `That is more than the ${contextTokens} tokens that the embedded model takes at once. Shorten it, or choose another model.`;
          throw new ModelError('generic', message, { overflow: true });
        }
        yield event.type === 'call' ? { type: 'tool_call', call: { id: randomUUID(), ...event.call } } : event;
      }
    } catch (cause) {
      signal.throwIfAborted();
      if (cause instanceof ModelError) throw cause;
      setup.log.error({ err: cause }, 'The embedded language model failed.');
      const message = 'The embedded model failed. Try again, or choose another model in Settings.';
      throw new ModelError('generic', message, { retryable: true, cause });
    }
  }

  async function warm(request: ModelRequest): Promise<void> {
    warming?.abort();
    warming = new AbortController();
    const messages = [...request.messages, { role: 'user', text: '…' } as const];
    const { signal } = warming;
    const own = llama.call('warm', toChatRequest({ ...request, messages }), signal).catch(() => {});
    // One that another has replaced is done when that one is.
    lastWarming = own.then(() => (warming?.signal === signal ? undefined : lastWarming));
    await lastWarming;
  }

  return {
    contextTokens,
    stream: (request, signal) => withoutReasoning(events(request, signal)),
    warm,
    close: llama.close,
  };
}
