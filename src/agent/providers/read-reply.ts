import { randomUUID } from 'node:crypto';
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { estimateTokens } from '../fit-context.ts';
import type { ModelEvent, ModelRequest } from '../language-model.ts';
import { ModelError } from '../model-error.ts';
import { parseJson } from './parse-json.ts';

const MAX_CHARACTERS = 1_000_000;

/** Turns a provider's stream into events. Tool calls wait for the reply's end, since a broken stream may hold half of one. */
export async function* readReply(
  parts: AsyncIterable<LanguageModelV4StreamPart>,
  request: ModelRequest,
  label: string,
): AsyncIterable<ModelEvent> {
  const calls: ModelEvent[] = [];
  let written = '';
  let streamed = 0;
  let finish: Extract<LanguageModelV4StreamPart, { type: 'finish' }> | undefined;
  for await (const part of parts) {
    if (part.type === 'error') {
      if ((part.error as Error | undefined)?.name === 'AI_InvalidResponseDataError') break;
      throw part.error;
    }
    if ('delta' in part) streamed += part.delta.length;
    if (streamed > MAX_CHARACTERS) {
      throw new ModelError('generic', `${label} sent a reply of over a million characters, so it was stopped.`);
    }
    if (part.type === 'finish') finish = part;
    else if (part.type === 'text-delta') {
      written += part.delta;
      yield { type: 'text', text: part.delta };
    } else if (part.type === 'tool-call') {
      written += part.toolName + part.input;
      const args = parseJson(part.input.trim() || '{}');
      calls.push({ type: 'tool_call', call: { id: part.toolCallId || randomUUID(), name: part.toolName, args } });
    }
  }

  const reason = finish?.finishReason;
  if (!finish || !(reason?.raw || ['stop', 'tool-calls', 'length'].includes(reason?.unified ?? ''))) {
    throw new ModelError('network', `${label} broke off its reply. Try again.`, { retryable: true });
  }
  if (!written && reason?.unified === 'length') {
    throw new ModelError('generic', 'The model used its whole reply for reasoning. Choose a quicker one in Settings.');
  }
  if (!written && reason?.unified === 'content-filter') {
    throw new ModelError('generic', `${label} declined to answer that. Try other words.`);
  }
  yield* calls;
  const inputTokens = finish.usage.inputTokens.total || estimateTokens(JSON.stringify(request));
  const outputTokens = finish.usage.outputTokens.total || estimateTokens(written);
  yield { type: 'usage', usage: { inputTokens, outputTokens } };
}
