import { join } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-common';
import type { OnnxRuntime } from '../onnx-runtime.ts';
import { CONTEXT, FFT_SAMPLES, FILES, FRAME_SAMPLES, FRAME_SIZE, HOP_SAMPLES } from './converted-voice.ts';

/** How a phrase is to be said. */
export interface Prosody {
  /** `[FRAME_SIZE, length]`. */
  frames: Float32Array;
  tone: Float32Array;
}

/** Makes the sound of the frames from `start` up to `end`. Stretches join without a seam. */
export type Vocoder = (prosody: Prosody, start: number, end: number) => Promise<Float32Array>;

const within = (index: number, length: number): number => Math.max(0, Math.min(length - 1, index));

export async function loadVocoder(
  { InferenceSession, Tensor }: OnnxRuntime,
  folder: string,
  options: InferenceSession.SessionOptions,
): Promise<Vocoder> {
  const analyser = await InferenceSession.create(join(folder, FILES.spectrum), options);
  const vocoder = await InferenceSession.create(join(folder, FILES.vocoder), options);

  async function spectrumOf(tone: Float32Array, start: number, end: number): Promise<Tensor> {
    const reach = CONTEXT.columns * HOP_SAMPLES + FFT_SAMPLES / 2;
    const samples = new Float32Array((end - start) * FRAME_SAMPLES + 2 * reach - HOP_SAMPLES);
    const first = start * FRAME_SAMPLES - reach;
    for (let i = 0; i < samples.length; i++) samples[i] = tone[within(first + i, tone.length)] as number;
    const results = await analyser.run({
      [analyser.inputNames[0] as string]: new Tensor(samples, [1, samples.length]),
    });
    return Object.values(results)[0] as Tensor;
  }

  // A phrase begins and ends in silence, which is drawn out where the context goes beyond it.
  return async ({ frames, tone }, start, end) => {
    const length = frames.length / FRAME_SIZE;
    const count = end - start + 2 * CONTEXT.frames;
    const window = new Float32Array(count * FRAME_SIZE);
    for (let step = 0; step < count; step++) {
      const frame = within(start - CONTEXT.frames + step, length);
      for (let i = 0; i < FRAME_SIZE; i++) window[step * FRAME_SIZE + i] = frames[i * length + frame] as number;
    }
    const spectrum = await spectrumOf(tone, start, end);
    const { sound } = await vocoder.run({ frames: new Tensor(window, [count, FRAME_SIZE]), spectrum });
    return sound?.data as Float32Array;
  };
}
