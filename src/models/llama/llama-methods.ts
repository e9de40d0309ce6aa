import { Readable } from 'node:stream';
import type { ChatEvent, ChatRequest } from './chat-request.ts';
import type { Functions, HistoryItem } from './engine-types.ts';
import { fromGrammarValue, toGrammarSchema } from './grammar-schema.ts';
import { createJobQueue } from './job-queue.ts';
import type { Engine } from './load-engine.ts';
import { createTinyChat } from './tiny-chat.ts';
import { createToolRouter } from './tool-router.ts';

export type LlamaMethods = {
  contextTokens(): Promise<number>;
  warm(request: ChatRequest, signal: AbortSignal): Promise<void>;
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ChatEvent>;
};

interface Prompt {
  history: HistoryItem[];
  functions: Functions | undefined;
  tokens: number[];
}

/** A prompt must leave room for at least this much of a reply. */
const MIN_REPLY_TOKENS = 64;
/** The library cuts history out of a context that fills up, so replies stop short of that. */
const SPARE_TOKENS = 16;
const MAX_CHARACTERS_PER_TOKEN = 16;
const SAMPLING = {
  temperature: 0.7,
  topP: 0.8,
  topK: 20,
  repeatPenalty: false,
  dryRepeatPenalty: { strength: 0.4, allowedLength: 6, lastTokens: 256 },
};

export function createLlamaMethods(engine: Engine): LlamaMethods {
  const { library, model, wrapper, contextTokens, lane, read } = engine;
  const enqueue = createJobQueue();
  const router = engine.tiny ? createToolRouter(engine) : undefined;
  const tinyChat = engine.tiny ? createTinyChat(model) : undefined;

  /** The prompt, with what has been `written` of the reply. Nothing when it does not fit. */
  function render(request: ChatRequest, written = ''): Prompt | undefined {
    if (JSON.stringify(request.history).length > contextTokens * MAX_CHARACTERS_PER_TOKEN) return undefined;
    const history = tinyChat?.rewrite(request.history) ?? [...request.history];
    const last = history.at(-1);
    if (written && last?.type === 'model')
      history.splice(-1, 1, { type: 'model', response: [...last.response, written] });
    const offered = request.tools.map(({ name, description, parameters }) => [
      name,
      { description, params: toGrammarSchema(parameters) },
    ]);
    const functions = router || !offered.length ? undefined : Object.fromEntries(offered);
    const { contextText } = wrapper.generateContextState({ chatHistory: history, availableFunctions: functions });
    const tokens = contextText.tokenize(model.tokenizer);
    const needed = tokens.length + SPARE_TOKENS + (written ? 1 : Math.min(MIN_REPLY_TOKENS, request.maxTokens));
    return needed > contextTokens ? undefined : { history, functions, tokens };
  }

  async function warm(request: ChatRequest, signal: AbortSignal): Promise<void> {
    if (router && request.tools.length) await router.warm('live', request.tools, signal);
    const prompt = render(request);
    if (prompt) await read(await lane('live'), prompt.tokens, signal);
  }

  async function answer(
    request: ChatRequest,
    callerSignal: AbortSignal,
    emit: (event: ChatEvent) => void,
  ): Promise<void> {
    const first = render(request);
    if (!first) return emit({ type: 'overflow' });
    const priority = request.background ? 'background' : 'live';
    const usage = { inputTokens: first.tokens.length, outputTokens: 0 };
    let written = '';

    function emitCall(name: string, args: unknown): void {
      usage.outputTokens += model.tokenize(name + JSON.stringify(args)).length;
      emit({ type: 'call', call: { name, args } });
    }

    async function routed(signal: AbortSignal): Promise<boolean> {
      const [asked, reply] = request.history.slice(-2);
      const begun = written || (reply?.type === 'model' && reply.response.length);
      if (!router || !request.tools.length || begun || asked?.type !== 'user') return false;
      const call = await router.route(priority, request.tools, request.asked ?? asked.text, signal);
      if (call) emitCall(call.name, call.args);
      return call !== undefined;
    }

    async function generate(signal: AbortSignal): Promise<void> {
      const prompt = written ? render(request, written) : first;
      if (!prompt || usage.outputTokens >= request.maxTokens) return;
      const sequence = await lane(priority);
      await read(sequence, prompt.tokens, signal);
      const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper: wrapper });
      const { functionCalls = [] } = await chat
        .generateResponse(prompt.history, {
          ...SAMPLING,
          ...tinyChat?.sampling(request.history),
          functions: prompt.functions,
          maxParallelFunctionCalls: 4,
          budgets: { thoughtTokens: 0 },
          maxTokens: Math.min(
            request.maxTokens - usage.outputTokens,
            contextTokens - prompt.tokens.length - SPARE_TOKENS,
          ),
          signal,
          onToken(tokens: number[]) {
            usage.outputTokens += tokens.length;
          },
          onTextChunk(text: string) {
            written += text;
            if (text) emit({ type: 'text', text });
          },
        })
        .finally(() => chat.dispose());
      for (const { functionName, params } of functionCalls) {
        const tool = request.tools.find(({ name }) => name === functionName);
        emitCall(functionName, fromGrammarValue(params ?? {}, tool?.parameters));
      }
    }

    await enqueue(priority, callerSignal, async (signal) => {
      if (!(await routed(signal))) await generate(signal);
    });
    emit({ type: 'usage', usage });
  }

  return {
    contextTokens: async () => contextTokens,
    warm: (request, signal) => enqueue('warm', signal, (jobSignal) => warm(request, jobSignal)),
    async *chat(request, signal) {
      const events = new Readable({ objectMode: true, read() {} });
      const answered = answer(request, signal, (event) => events.push(event));
      answered.catch(() => {}).then(() => events.push(null));
      yield* events;
      await answered;
    },
  };
}
