import type { Logger } from 'pino';
import { startInference } from '../inference/start-inference.ts';
import type { VoiceDetector } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import { type DetectorMethods, TURN_SAMPLES } from './detector-methods.ts';
import { followMicrophone } from './follow-microphone.ts';

/** Silero VAD and Smart Turn, in one child process. */
export async function openVoiceDetector({ store, log }: { store: ModelStore; log: Logger }): Promise<VoiceDetector> {
  const inference = await startInference<DetectorMethods>({
    name: 'voice detector',
    entry: new URL('./detector-process', import.meta.url),
    options: { runtime: await store.engine('onnxruntime') },
    log,
  });

  return {
    follow: () => followMicrophone((input) => inference.call('speech', input)),
    turnEnded: (audio, signal) => inference.call('turnEnded', audio.slice(-TURN_SAMPLES), signal),
    close: inference.close,
  };
}
