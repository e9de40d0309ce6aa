import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ChatWrapper, Library, Llama, Model, Sequence } from './engine-types.ts';

export interface EngineOptions {
  engineFolder: string;
  modelPath: string;
  contextTokens?: number;
}

export interface Engine {
  library: Library;
  llama: Llama;
  model: Model;
  wrapper: ChatWrapper;
  contextTokens: number;
  /** Too small to choose tools in the course of a chat. */
  tiny: boolean;
  /** A context that keeps what it last read. Each takes its memory when it is first asked for. */
  lane(name: string, size?: number): Promise<Sequence>;
  /** Reads what `sequence` does not hold yet, leaving the last token for whoever generates. */
  read(sequence: Sequence, tokens: number[], signal: AbortSignal): Promise<void>;
}

const CONTEXT_TOKENS = 4096;
const MAX_THREADS = 8;
/** A batch cannot be cancelled, so it is about a tenth of a second's work. */
const BATCH_PER_THREAD = 16;
const GPU_BATCH = 256;

export async function loadEngine({ engineFolder, modelPath, contextTokens: wanted }: EngineOptions): Promise<Engine> {
  const entry = join(engineFolder, 'node_modules', 'node-llama-cpp', 'dist', 'index.js');
  const library: Library = await import(pathToFileURL(entry).href);
  const gpu = process.platform === 'darwin' && process.arch === 'arm64' && 'metal';
  const llama = await library.getLlama({ gpu, build: 'never', skipDownload: true, progressLogs: false });
  const model = await llama.loadModel({ modelPath });
  // The threads wait for each other by spinning, so they must not share cores with the voice.
  const threads = Math.max(1, Math.min(llama.cpuMathCores, Math.floor(availableParallelism() / 2), MAX_THREADS));
  const batch = gpu ? GPU_BATCH : BATCH_PER_THREAD * threads;
  const contextTokens = Math.min(wanted ?? CONTEXT_TOKENS, model.trainContextSize);
  const { name, basename } = model.fileInfo.metadata.general;
  const tiny = /smollm2?\b/i.test(`${name} ${basename}`);
  const wrapper = library.resolveChatWrapper(model, {
    // The built-in ChatML wrapper would open SmolLM's prompt with its start token twice.
    type: tiny ? 'jinjaTemplate' : 'auto',
    customWrapperSettings: { qwen: { thoughts: 'discourage' }, harmony: { reasoningEffort: 'low' } },
  });
  const lanes = new Map<string, Sequence>();

  async function lane(laneName: string, contextSize = contextTokens): Promise<Sequence> {
    const sequence = lanes.get(laneName) ?? (await model.createContext({ contextSize, threads })).getSequence();
    lanes.set(laneName, sequence);
    return sequence;
  }

  async function read(sequence: Sequence, tokens: number[], signal: AbortSignal): Promise<void> {
    const prefix = tokens.slice(0, -1);
    // Only an identical beginning is reused: later tokens carry traces of what came before them.
    await sequence.adaptStateToTokens(prefix, false);
    for (let at = sequence.nextTokenIndex; at < prefix.length; at += batch) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(prefix.slice(at, at + batch));
    }
    signal.throwIfAborted();
  }

  return { library, llama, model, wrapper, contextTokens, tiny, lane, read };
}
