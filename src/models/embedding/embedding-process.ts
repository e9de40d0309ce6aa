import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { CONVERTED } from './embedding-files.ts';
import { loadTokenizer } from './load-tokenizer.ts';

export interface EmbeddingOptions {
  runtime: string;
  folder: string;
  /** Runs only when the processor has nothing else to do. */
  bulk: boolean;
}

export type EmbeddingMethods = { embed(texts: string[], signal: AbortSignal): Promise<Int8Array[]> };

const MOST_TOKENS = 320;
/** RoBERTa keeps the positions before it for padding. */
const FIRST_POSITION = 2;

/** Only a vector's direction matters, so it is stretched to fill 8 bits. */
function toBytes(vector: Float32Array): Int8Array {
  const peak = Math.max(...vector.map(Math.abs));
  return Int8Array.from(vector, (value) => Math.round((value * 127) / peak));
}

serveInference(async ({ runtime, folder, bulk }: EmbeddingOptions): Promise<EmbeddingMethods> => {
  if (bulk) setPriority(constants.priority.PRIORITY_LOW);
  const { InferenceSession, Tensor } = loadOnnxRuntime(runtime);
  const tokenize = loadTokenizer(join(folder, CONVERTED.tokenizer));
  const session = await InferenceSession.create(join(folder, CONVERTED.graph), sessionOptions(1));
  const row = (values: number[]) => new Tensor('int32', Int32Array.from(values), [1, values.length]);

  const embed: EmbeddingMethods['embed'] = async (texts, signal) => {
    const vectors: Int8Array[] = [];
    for (const text of texts) {
      // One text a run needs no padding, and lets a query in between.
      if (vectors.length) await setImmediate();
      signal.throwIfAborted();
      const tokens = tokenize(text);
      tokens.splice(MOST_TOKENS - 1, tokens.length - MOST_TOKENS);
      const positions = tokens.map((_, index) => FIRST_POSITION + index);
      const { states } = await session.run({ tokens: row(tokens), positions: row(positions) });
      if (!states) throw new Error('The search model gave no result.');
      // The first token's state stands for the text.
      vectors.push(toBytes((states.data as Float32Array).subarray(0, states.dims[2])));
    }
    return vectors;
  };
  await embed(['Hello there.'], new AbortController().signal);
  return { embed };
});
