import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ChatWrapper, Library, Llama, Model, Sequence } from './engine-types.ts';
import { openSavedOpenings } from './saved-openings.ts';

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
  /**
   * Reads what `sequence` does not hold yet, leaving the last token for whoever generates. As far as the tokens agree
   * with `opening`, which holds nothing private, they come from disk after the first time.
   */
  read(sequence: Sequence, tokens: number[], opening: number[], signal: AbortSignal): Promise<void>;
}

const CONTEXT_TOKENS = 4096;
const MAX_THREADS = 8;
/** A batch cannot be cancelled, so it is about a fifth of a second's work. */
const BATCH_PER_THREAD = 32;
const GPU_BATCH = 256;
const MIN_OPENING_TOKENS = 64;

function sharedLength(a: number[], b: number[]): number {
  const differsAt = a.findIndex((token, index) => token !== b[index]);
  return differsAt < 0 ? a.length : differsAt;
}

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
  // On a processor, flash attention is the slower way for batches as short as a turn's.
  const layout = { flashAttention: gpu ? 'auto' : false, batchSize: batch };
  const { size, mtimeMs } = await stat(modelPath);
  const saved = openSavedOpenings(join(engineFolder, 'openings'), JSON.stringify([modelPath, size, mtimeMs, layout]));
  const lanes = new Map<string, Sequence>();

  async function lane(laneName: string, contextSize = contextTokens): Promise<Sequence> {
    const sequence =
      lanes.get(laneName) ?? (await model.createContext({ ...layout, contextSize, threads })).getSequence();
    lanes.set(laneName, sequence);
    return sequence;
  }

  async function evaluate(sequence: Sequence, prefix: number[], signal: AbortSignal): Promise<void> {
    // Only an identical beginning is reused: later tokens carry traces of what came before them.
    await sequence.adaptStateToTokens(prefix, false);
    for (let at = sequence.nextTokenIndex; at < prefix.length; at += batch) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(prefix.slice(at, at + batch));
    }
  }

  async function read(sequence: Sequence, tokens: number[], opening: number[], signal: AbortSignal): Promise<void> {
    const prefix = tokens.slice(0, -1);
    const fixed = prefix.slice(0, sharedLength(prefix, opening));
    const lacking = fixed.length - sharedLength(fixed, sequence.contextTokens);
    if (lacking && fixed.length >= MIN_OPENING_TOKENS && !(await saved.load(sequence, fixed))) {
      await evaluate(sequence, fixed, signal);
      await saved.save(sequence);
    }
    await evaluate(sequence, prefix, signal);
    signal.throwIfAborted();
  }

  return { library, llama, model, wrapper, contextTokens, tiny, lane, read };
}
