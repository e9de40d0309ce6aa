import type { Logger } from 'pino';
import { type InferenceSetup, startInference } from '../inference/start-inference.ts';
import type { Synthesizer } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import { canSpeak } from './can-speak.ts';
import type { VoiceMethods, VoiceOptions } from './voice-methods.ts';

export interface VoiceSetup {
  store: ModelStore;
  log: Logger;
  voice: string;
  /** The voice's own, unless this is given. */
  sampleRate?: number;
}

/** Runs a voice whose process serves `voiceMethods`. */
export async function startVoice<Options extends VoiceOptions>(setup: InferenceSetup<Options>): Promise<Synthesizer> {
  const inference = await startInference<VoiceMethods, Options>(setup);
  return {
    sampleRate: setup.options.sampleRate,
    streams: true,
    canSpeak,
    speak: (text, signal) => inference.stream('speak', text, signal),
    close: inference.close,
  };
}
