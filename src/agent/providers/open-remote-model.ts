import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { Logger } from 'pino';
import { Agent, type RequestInit, fetch as undiciFetch } from 'undici';
import type { LanguageModel, ModelEvent, ModelRequest } from '../language-model.ts';
import { ModelError } from '../model-error.ts';
import { explainFailure } from './explain-failure.ts';
import type { ModelChoice } from './model-choice.ts';
import { readFailure } from './read-failure.ts';
import { readReply } from './read-reply.ts';
import type { Service } from './service.ts';
import { tidyHistory } from './tidy-history.ts';
import { withoutReasoning } from './without-reasoning.ts';

const KEEP_ALIVE_MS = 300_000;
/** Ollama, vLLM and llama.cpp refuse tools in these words, with no code. */
const TOOLS_REFUSED =
  /does not support tools|tool choice requires|tools param requires|tool calling.? is not supported/i;
/** Some models' chat templates refuse two user messages in a row. */
const MUST_ALTERNATE = /roles must alternate|alternating|successive user/i;

function settingsProblem({ model, apiKey, baseUrl }: ModelChoice, service: Service): ModelError | undefined {
  if (service.needsKey && !apiKey)
    return new ModelError('auth', `${service.label} needs an API key. Add one in Settings.`);
  if (apiKey && /[^ -~]/.test(apiKey)) {
    return new ModelError('auth', 'The API key holds a character that no key has. Paste it again in Settings.');
  }
  const url = URL.parse(baseUrl ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    return new ModelError('generic', "Set the model server's address in Settings, such as http://127.0.0.1:8080/v1.");
  }
  return model ? undefined : new ModelError('generic', 'Name a model in Settings.');
}

/** One adapter for every provider that is reached over HTTP. Settings that cannot work fail each request, not the opening. */
export async function openRemoteModel(given: ModelChoice, service: Service, log: Logger): Promise<LanguageModel> {
  const baseUrl = (given.baseUrl || service.baseUrl || '').replace(/\/+$/, '');
  const choice = { ...given, baseUrl, apiKey: given.apiKey?.trim() || undefined };
  const { model, apiKey } = choice;
  const { label, silenceMs } = service;
  const contextTokens = choice.contextTokens ?? service.contextTokens;
  const problem = settingsProblem(choice, service);
  const closing = new AbortController();
  const dispatcher = new Agent({ keepAliveTimeout: KEEP_ALIVE_MS });

  const fetch = (async (url: string, init: RequestInit) => {
    // A redirect would take the key to another address.
    const response = await undiciFetch(url, { ...init, dispatcher, redirect: 'manual' });
    if (!response.ok || !response.headers.get('content-type')?.startsWith('text/html')) return response;
    await response.body?.cancel();
    throw new Error('A web page came back.');
  }) as typeof globalThis.fetch;
  const client = problem ?? (await service.connect({ model, baseURL: baseUrl, apiKey, contextTokens, fetch }));
  let takesTools = true;
  let alternate = false;
  let warming = false;

  function prepared(request: ModelRequest): ModelRequest {
    const tools = takesTools ? request.tools : [];
    const keepCalls = takesTools && (tools.length > 0 || !service.callsNeedTools);
    // GPT-OSS always reasons, and that counts against the reply's length.
    const maxOutputTokens = request.maxOutputTokens + (model.includes('gpt-oss') ? 512 : 0);
    return {
      system: request.system,
      tools,
      messages: tidyHistory(request.messages, { keepCalls, alternate }),
      maxOutputTokens,
    };
  }

  async function send(request: ModelRequest, signal: AbortSignal): Promise<AsyncIterable<LanguageModelV4StreamPart>> {
    if (client instanceof ModelError) throw client;
    const sent = prepared(request);
    try {
      return await client.send(sent, signal);
    } catch (error) {
      const { said } = readFailure(error);
      if (!alternate && MUST_ALTERNATE.test(said)) {
        alternate = true;
        return send(request, signal);
      }
      if (!sent.tools.length || !TOOLS_REFUSED.test(said)) throw error;
      log.warn(`The model "${model}" cannot use tools, so it will only chat.`);
      takesTools = false;
      return send(request, signal);
    }
  }

  async function* stream(request: ModelRequest, callerSignal: AbortSignal): AsyncIterable<ModelEvent> {
    const own = new AbortController();
    const signal = AbortSignal.any([callerSignal, closing.signal, own.signal]);
    const giveUp = (): void =>
      own.abort(new ModelError('network', `${label} did not answer in time. Try again, or choose another model.`));
    let timer = setTimeout(giveUp, silenceMs);

    async function* parts(): AsyncIterable<LanguageModelV4StreamPart> {
      for await (const part of await send(request, signal)) {
        // Time that the caller takes is not the server's silence.
        clearTimeout(timer);
        signal.throwIfAborted();
        yield part;
        timer = setTimeout(giveUp, silenceMs);
      }
    }

    try {
      yield* withoutReasoning(readReply(parts(), request, label));
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof ModelError ? error : explainFailure(readFailure(error), label, choice);
    } finally {
      clearTimeout(timer);
      own.abort();
    }
  }

  async function warm(request: ModelRequest): Promise<void> {
    if (warming || client instanceof ModelError) return;
    warming = true;
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(silenceMs)]);
    try {
      if (client.warm) await client.warm(prepared(request), signal);
      else if (baseUrl.startsWith('https:')) await fetch(baseUrl, { method: 'HEAD', signal });
    } catch {
      // The next request will meet the same failure, and explain it.
    }
    warming = false;
  }

  async function close(): Promise<void> {
    closing.abort(new ModelError('generic', 'The model was changed. Try again.', { retryable: true }));
    await dispatcher.destroy();
  }

  // Nobody waits for a server to be warm: it may be down.
  return { contextTokens, stream, warm: async (request) => void warm(request), close };
}
