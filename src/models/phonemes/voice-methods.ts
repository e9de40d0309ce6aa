import { finishAudio, gainFor } from './finish-audio.ts';

export type VoiceMethods = { speak(text: string, signal: AbortSignal): AsyncIterable<Int16Array> };

export interface VoiceOptions {
  runtime: string;
  espeak: string;
  /** The converted voice. */
  folder: string;
  threads: number;
  /** Of the sound that is asked for, whatever the model's own. */
  sampleRate: number;
}

export interface VoiceModel {
  modelRate: number;
  sampleRate: number;
  phonemize(text: string): string[];
  synthesize(phonemes: string): AsyncIterable<Float32Array>;
}

/** Every language can say numbers. */
const WARM_UP = '19, 4.';

/** What a voice's process offers. Speaks once first, which warms the model and measures its loudness. */
export async function voiceMethods({
  modelRate,
  sampleRate,
  phonemize,
  synthesize,
}: VoiceModel): Promise<VoiceMethods> {
  async function* render(text: string, signal?: AbortSignal): AsyncIterable<Float32Array> {
    for (const part of phonemize(text)) {
      signal?.throwIfAborted();
      yield* synthesize(part);
    }
  }
  const gain = gainFor(await Array.fromAsync(render(WARM_UP)));
  const resample =
    modelRate === sampleRate
      ? (chunks: AsyncIterable<Float32Array>) => chunks
      : await (await import('./load-resampler.ts')).loadResampler(modelRate, sampleRate);
  return { speak: (text, signal) => finishAudio(resample(render(text, signal)), sampleRate, gain) };
}
