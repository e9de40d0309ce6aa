import type { Logger } from 'pino';
import { type InferenceSetup, startInference } from '../inference/start-inference.ts';
import type { Synthesizer } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import { canSpeak } from './can-speak.ts';
import type { VoiceMethods } from './voice-methods.ts';

export interface VoiceSetup {
  store: ModelStore;
  log: Logger;
  voice: string;
}

/** Runs an English voice whose process serves `voiceMethods`. */
export async function startVoice<Options>(setup: InferenceSetup<Options>, sampleRate: number): Promise<Synthesizer> {
  const inference = await startInference<VoiceMethods, Options>(setup);
  return {
    sampleRate,
    canSpeak,
    speak: (text, signal) => inference.stream('speak', text, signal),
    close: inference.close,
  };
}
