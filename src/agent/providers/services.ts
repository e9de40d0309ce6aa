import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { ModelRequest } from '../language-model.ts';
import type { ModelChoice } from './model-choice.ts';
import { readFailure } from './read-failure.ts';
import type { Client, Connection, Service } from './service.ts';
import { toCallOptions } from './to-call-options.ts';

const CLOUD = { needsKey: true, silenceMs: 45_000, contextTokens: 128_000 };
const OWN_SERVER = { needsKey: false, silenceMs: 180_000 };
const CACHED = { cacheControl: { type: 'ephemeral' } };
const REASONING_MODEL = /qwen-?3|gpt-oss|gpt-[5-9]|deepseek|gemini|glm/i;

function sdkClient(model: LanguageModelV4, optionsFor: (request: ModelRequest) => LanguageModelV4CallOptions): Client {
  return {
    send: async (request, abortSignal) =>
      (await model.doStream({ reasoning: 'none', ...optionsFor(request), abortSignal })).stream,
  };
}

/** Servers agree on no way to ask for less reasoning, so one that refuses the usual way is asked plainly. */
async function connectCustom({ model, ...settings }: Connection): Promise<Client> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const chat = createOpenAICompatible({ name: 'custom', includeUsage: true, ...settings })(model);
  const withEffort = (reasoningEffort?: string): Client =>
    sdkClient(chat, (request) => ({
      ...toCallOptions(request),
      reasoning: undefined,
      providerOptions: { custom: { reasoningEffort } },
    }));
  const plain = withEffort();
  if (!REASONING_MODEL.test(model)) return plain;
  let client = withEffort(model.includes('gpt-oss') ? 'low' : 'none');
  return {
    async send(request, signal) {
      const tried = client;
      try {
        return await tried.send(request, signal);
      } catch (error) {
        if (tried === plain || !readFailure(error).invalid) throw error;
        const parts = await plain.send(request, signal);
        client = plain;
        return parts;
      }
    },
  };
}

export const SERVICES: Record<Exclude<ModelChoice['provider'], 'Local'>, Service> = {
  Ollama: {
    ...OWN_SERVER,
    label: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434',
    contextTokens: 8192,
    connect: async (connection) => (await import('./ollama-client.ts')).createOllamaClient(connection),
  },
  Groq: {
    ...CLOUD,
    label: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    async connect({ model, ...settings }) {
      const { createGroq } = await import('@ai-sdk/groq');
      return sdkClient(createGroq(settings)(model), toCallOptions);
    },
  },
  OpenAI: {
    ...CLOUD,
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    async connect({ model, ...settings }) {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return sdkClient(createOpenAI(settings).responses(model), (request) => {
        const options = toCallOptions(request);
        // Strict mode would make every optional parameter required.
        const tools = options.tools?.map((tool) => ({ ...tool, strict: false }));
        return { ...options, tools, providerOptions: { openai: { store: false, reasoningSummary: null } } };
      });
    },
  },
  Anthropic: {
    ...CLOUD,
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    contextTokens: 200_000,
    callsNeedTools: true,
    async connect({ model, ...settings }) {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      // One cache entry ends with the system prompt, and one follows the end of the chat.
      return sdkClient(createAnthropic(settings)(model), (request) => ({
        ...toCallOptions(request, { anthropic: CACHED }),
        providerOptions: { anthropic: CACHED },
      }));
    },
  },
  Custom: { ...OWN_SERVER, label: 'The model server', contextTokens: 16_384, connect: connectCustom },
};
