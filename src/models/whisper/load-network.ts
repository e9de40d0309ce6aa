import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Tensor } from 'onnxruntime-common';
import { type OnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { cacheNames, type Description, FILES, HEAD_SIZE } from './converted-model.ts';
import type { Window } from './window.ts';

/** Appends tokens to the text so far, and gives the logits that follow each of them. */
export type Decoder = (tokens: number[]) => Promise<Float32Array[]>;

export interface Network {
  description: Description;
  /** Encodes the audio, and starts an empty text about it. */
  listen(audio: Float32Array, window: Window): Promise<Decoder>;
}

/** Half the cores are left to the end-of-turn model, which runs at the same moment. */
const ENCODER_THREADS = Math.max(1, Math.min(4, availableParallelism() >> 1));

export async function loadNetwork({ InferenceSession, Tensor }: OnnxRuntime, folder: string): Promise<Network> {
  const description: Description = JSON.parse(await readFile(join(folder, FILES.description), 'utf8'));
  const encoder = await InferenceSession.create(join(folder, FILES.encoder), {
    ...sessionOptions(ENCODER_THREADS),
    // Kept between runs, the working memory of one full window would be 200 MB.
    enableCpuMemArena: false,
  });
  // A token is too little work to share between threads.
  const decoder = await InferenceSession.create(join(folder, FILES.decoder), sessionOptions(1));
  const names = Array.from({ length: description.layers }, (_, layer) => cacheNames(layer)).flat();
  const empty = new Tensor(new Float32Array(0), [1, description.heads, 0, HEAD_SIZE]);

  async function listen(audio: Float32Array, window: Window): Promise<Decoder> {
    const padded = new Float32Array(window.samples);
    padded.set(audio);
    const bias = new Tensor(window.bias);
    const cross = await encoder.run({
      audio: new Tensor(padded, [1, 1, padded.length]),
      positions: new Tensor(window.positions),
      frames: new Tensor(window.frames),
      bias,
    });
    const feeds: Record<string, Tensor> = { ...cross, bias };
    for (const name of names) feeds[`past_${name}`] = empty;
    let length = 0;

    return async (tokens) => {
      feeds.tokens = new Tensor(Int32Array.from(tokens), [1, tokens.length]);
      feeds.positions = new Tensor(Int32Array.from(tokens, () => length++));
      const results = await decoder.run(feeds);
      for (const name of names) feeds[`past_${name}`] = results[`next_${name}`] as Tensor;
      const logits = results.logits?.data as Float32Array;
      const width = logits.length / tokens.length;
      return tokens.map((_, row) => logits.subarray(row * width, (row + 1) * width));
    };
  }

  return { description, listen };
}
