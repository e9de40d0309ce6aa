import type { Logger } from 'pino';
import { type Inference, startInference } from '../inference/start-inference.ts';
import type { ModelStore } from '../store/model-store.ts';
import { findGguf } from './find-gguf.ts';
import type { LlamaMethods } from './llama-methods.ts';
import type { EngineOptions } from './load-engine.ts';

/** Fetches the model that `name` stands for and its engine, and loads them in a child process. */
export async function openLlama(
  name: string,
  contextTokens: number | undefined,
  { store, log }: { store: ModelStore; log: Logger },
): Promise<Inference<LlamaMethods>> {
  const [modelPath, engineFolder] = await Promise.all([findGguf(name, store, log), store.engine('llama')]);
  const entry = new URL('./llama-process', import.meta.url);
  const options = { engineFolder, modelPath, contextTokens };
  log.info({ modelPath }, 'Loading the embedded language model');
  return startInference<LlamaMethods, EngineOptions>({ name: 'language', entry, options, log }).catch((cause) => {
    const advice = `Check that ${modelPath} is a whole GGUF model that fits in memory, or choose another in Settings.`;
    throw new Error(`${cause.message.replace(/\.?$/, '.')} ${advice}`, { cause });
  });
}
