import { resample } from '../resample.ts';
import { finishAudio } from './finish-audio.ts';
import { settleGain } from './settle-gain.ts';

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
  phonemize(text: string): string[];
  synthesize(phonemes: string): AsyncIterable<Float32Array>;
}

/** What a voice's process offers. */
export async function voiceMethods(
  { folder, sampleRate }: VoiceOptions,
  { modelRate, phonemize, synthesize }: VoiceModel,
): Promise<VoiceMethods> {
  async function* render(text: string, signal?: AbortSignal): AsyncIterable<Float32Array> {
    for (const part of phonemize(text)) {
      signal?.throwIfAborted();
      yield* synthesize(part);
    }
  }
  const gain = await settleGain(folder, render);
  return {
    speak: (text, signal) => finishAudio(resample(render(text, signal), modelRate, sampleRate), sampleRate, gain),
  };
}
