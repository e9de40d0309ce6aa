import { serveInference } from '../inference/serve-inference.ts';
import type { Transcript } from '../speech.ts';
import { followSpeech } from './follow-speech.ts';
import { loadVosk } from './load-vosk.ts';

export interface VoskOptions {
  engine: string;
  model: string;
}

export type VoskMethods = {
  transcribe(input: { audio: Float32Array; partial: boolean }): Promise<Transcript>;
};

serveInference(async ({ engine, model }: VoskOptions): Promise<VoskMethods> => {
  const transcribe = followSpeech(loadVosk(engine, model));
  return { transcribe: async ({ audio, partial }) => transcribe(audio, partial) };
});
