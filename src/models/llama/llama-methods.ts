import { Readable } from 'node:stream';
import type { ChatEvent, ChatRequest, Tool } from './chat-request.ts';
import type { ChatWrapper, Functions, HistoryItem } from './engine-types.ts';
import { fromGrammarValue, toGrammarSchema } from './grammar-schema.ts';
import { createJobQueue } from './job-queue.ts';
import type { Engine } from './load-engine.ts';
import { createTinyChat } from './tiny-chat.ts';
import { createToolPlaces, type Layout } from './tool-places.ts';
import { createToolRouter } from './tool-router.ts';

export type LlamaMethods = {
  contextTokens(): Promise<number>;
  warm(request: ChatRequest, signal: AbortSignal): Promise<void>;
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ChatEvent>;
};

interface Prompt {
  history: HistoryItem[];
  callable: Tool[];
  /** Lists only the tools that belong at the head, though the model may call all of `callable`. */
  chatWrapper: ChatWrapper;
  tokens: number[];
  opening: number[];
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

function functionsOf(tools: Tool[]): Functions | undefined {
  const entries = tools.map(({ name, description, parameters }) => [
    name,
    { description, params: toGrammarSchema(parameters) },
  ]);
  return entries.length ? Object.fromEntries(entries) : undefined;
}

export function createLlamaMethods(engine: Engine): LlamaMethods {
  const { library, model, wrapper, contextTokens, lane, read } = engine;
  const enqueue = createJobQueue();
  const router = engine.tiny ? createToolRouter(engine) : undefined;
  const tinyChat = engine.tiny ? createTinyChat(model) : undefined;
  const liveTools = createToolPlaces();

  function layOut(request: ChatRequest): Layout {
    const { history, tools, background } = request;
    if (tinyChat) return { history: tinyChat.rewrite(history, background), head: [], callable: [] };
    return background ? { history, head: tools, callable: tools } : liveTools.place(request);
  }

  /** The prompt, with what has been `written` of the reply. Nothing when it does not fit. */
  function render(request: ChatRequest, written = ''): Prompt | undefined {
    if (JSON.stringify(request.history).length > contextTokens * MAX_CHARACTERS_PER_TOKEN) return undefined;
    const laidOut = layOut(request);
    const history = [...laidOut.history];
    const last = history.at(-1);
    if (written && last?.type === 'model')
      history.splice(-1, 1, { type: 'model', response: [...last.response, written] });
    const availableFunctions = functionsOf(laidOut.head);
    const chatWrapper: ChatWrapper = Object.create(wrapper);
    chatWrapper.generateContextState = (state) => wrapper.generateContextState({ ...state, availableFunctions });
    const tokensOf = (layout: ChatWrapper, chatHistory: HistoryItem[]): number[] =>
      layout.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    const tokens = tokensOf(chatWrapper, history);
    const needed = tokens.length + SPARE_TOKENS + (written ? 1 : Math.min(MIN_REPLY_TOKENS, request.maxTokens));
    if (needed > contextTokens) return undefined;
    const open: HistoryItem[] = [{ type: 'system', text: request.openSystem ?? '' }];
    // Without the tools, whose descriptions may be the owner's words.
    const opening = request.openSystem ? tokensOf(wrapper, tinyChat?.rewrite(open) ?? open) : [];
    return { history, callable: laidOut.callable, chatWrapper, tokens, opening };
  }

  async function warm(request: ChatRequest, signal: AbortSignal): Promise<void> {
    const isNewChat = request.history.filter(({ type }) => type === 'user').length === 1;
    if (isNewChat) liveTools.settle(request.tools);
    const prompt = render(request);
    if (prompt) await read(await lane('live'), prompt.tokens, prompt.opening, signal);
    if (request.tools.length) await router?.warm(signal);
  }

  async function answer(
    request: ChatRequest,
    callerSignal: AbortSignal,
    emit: (event: ChatEvent) => void,
  ): Promise<void> {
    const first = render(request);
    if (!first) return emit({ type: 'overflow' });
    const laneName = request.background ? 'background' : 'live';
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
      const call = await router.route(request.tools, request.asked ?? asked.text, signal);
      if (call) emitCall(call.name, call.args);
      return call !== undefined;
    }

    async function generate(signal: AbortSignal): Promise<void> {
      const prompt = written ? render(request, written) : first;
      if (!prompt || usage.outputTokens >= request.maxTokens) return;
      const sequence = await lane(laneName);
      await read(sequence, prompt.tokens, prompt.opening, signal);
      const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper: prompt.chatWrapper });
      const { functionCalls = [] } = await chat
        .generateResponse(prompt.history, {
          ...SAMPLING,
          ...tinyChat?.sampling(request.history),
          functions: functionsOf(prompt.callable),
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
        const tool = prompt.callable.find(({ name }) => name === functionName);
        emitCall(functionName, fromGrammarValue(params ?? {}, tool?.parameters));
      }
    }

    const ready = request.succeeded && tinyChat?.readyReply(request.history);
    if (ready) emit({ type: 'text', text: ready });
    else
      await enqueue(request.chore ? 'chore' : laneName, callerSignal, async (signal) => {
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
