import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { Message, ModelRequest } from '../language-model.ts';
import type { Client, Connection } from './service.ts';

interface Line {
  error?: string;
  message?: { content?: string; tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[] };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function toOllamaMessage(message: Message): object {
  const { role, text: content } = message;
  if (role === 'user') return { role, content, images: message.image && [message.image] };
  if (role === 'tool') return { role, content, tool_name: message.name, tool_call_id: message.callId };
  const calls = message.calls?.map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
  return { role, content, tool_calls: calls };
}

async function* readParts(body: ReadableStream): AsyncIterable<LanguageModelV4StreamPart> {
  // An abort may come after the loop has been left, when nothing else listens for errors.
  const input = Readable.fromWeb(body).on('error', () => {});
  for await (const text of createInterface({ input }).on('error', () => {})) {
    if (!text) continue;
    const line: Line = JSON.parse(text);
    if (line.error) yield { type: 'error', error: { message: line.error, data: line } };
    yield { type: 'text-delta', id: '', delta: line.message?.content ?? '' };
    for (const { id, function: call } of line.message?.tool_calls ?? []) {
      const input = JSON.stringify(call.arguments ?? {});
      yield { type: 'tool-call', toolCallId: id ?? randomUUID(), toolName: call.name, input };
    }
    if (!line.done) continue;
    yield {
      type: 'finish',
      finishReason: { unified: line.done_reason === 'length' ? 'length' : 'stop', raw: line.done_reason },
      usage: {
        inputTokens: { total: line.prompt_eval_count, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: line.eval_count, text: undefined, reasoning: undefined },
      },
    };
  }
}

/** Ollama's own chat API. Its OpenAI-style one can neither set the context's size nor keep a model loaded. */
export function createOllamaClient({ model, baseURL, apiKey, contextTokens, fetch }: Connection): Client {
  const metered = new URL(baseURL).hostname === 'ollama.com' || /[:-]cloud$/.test(model);

  const send: Client['send'] = async ({ system, messages, tools, maxOutputTokens }: ModelRequest, signal) => {
    const response = await fetch(`${baseURL.replace(/\/(api|v1)$/, '')}/api/chat`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({
        model,
        messages: [{ role: 'system', content: system }, ...messages.map(toOllamaMessage)],
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
        stream: true,
        // GPT-OSS cannot stop reasoning, and ignores `false`.
        think: model.includes('gpt-oss') ? 'low' : false,
        keep_alive: '24h',
        // Otherwise a request that is too long silently loses messages.
        truncate: false,
        options: { num_ctx: contextTokens, num_predict: maxOutputTokens },
      }),
      signal,
    });
    if (response.ok && response.body) return readParts(response.body);
    throw Object.assign(new Error(response.statusText), {
      statusCode: response.status,
      responseHeaders: Object.fromEntries(response.headers),
      responseBody: await response.text(),
    });
  };

  async function warm(request: ModelRequest, signal: AbortSignal): Promise<void> {
    for await (const _ of await send({ ...request, maxOutputTokens: 1 }, signal));
  }

  return metered ? { send } : { send, warm };
}
