import { finishAudio, gainFor } from './finish-audio.ts';

export type VoiceMethods = { speak(text: string, signal: AbortSignal): AsyncIterable<Int16Array> };

export interface VoiceModel {
  sampleRate: number;
  phonemize(text: string): Promise<string[]>;
  synthesize(phonemes: string): AsyncIterable<Float32Array>;
}

const WARM_UP = 'Hello, it is 10 past 4.';

/** What a voice's process offers. Speaks once first, which warms the model and measures its loudness. */
export async function voiceMethods({ sampleRate, phonemize, synthesize }: VoiceModel): Promise<VoiceMethods> {
  async function* render(text: string, signal?: AbortSignal): AsyncIterable<Float32Array> {
    for (const part of await phonemize(text)) {
      signal?.throwIfAborted();
      yield* synthesize(part);
    }
  }
  const sample: Float32Array[] = [];
  for await (const chunk of render(WARM_UP)) sample.push(chunk);
  const gain = gainFor(sample);
  return { speak: (text, signal) => finishAudio(render(text, signal), sampleRate, gain) };
}
