import type { Logger } from 'pino';
import { startInference } from '../inference/start-inference.ts';
import { VAD_FRAME_SAMPLES, type VoiceDetector } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import {
  type DetectorMethods,
  TURN_SAMPLES,
  VAD_CONTEXT_SAMPLES,
  VAD_ROW_SAMPLES,
  VAD_STATE_SIZE,
  type VadState,
} from './detector-methods.ts';

/** Silero VAD and Smart Turn, in one child process. */
export async function openVoiceDetector({ store, log }: { store: ModelStore; log: Logger }): Promise<VoiceDetector> {
  const inference = await startInference<DetectorMethods>({
    name: 'voice detector',
    entry: new URL('./detector-process', import.meta.url),
    options: { runtime: await store.engine('onnxruntime') },
    log,
  });

  function follow(): ReturnType<VoiceDetector['follow']> {
    let context = new Float32Array(VAD_CONTEXT_SAMPLES);
    let state: VadState = { hidden: new Float32Array(VAD_STATE_SIZE), cell: new Float32Array(VAD_STATE_SIZE) };
    let previous: Promise<unknown> = Promise.resolve();

    return async (frames) => {
      const count = frames.length / VAD_FRAME_SAMPLES;
      if (!Number.isInteger(count)) throw new RangeError(`Pass whole frames of ${VAD_FRAME_SAMPLES} samples.`);
      if (count === 0) return new Float32Array(0);
      const rows = new Float32Array(count * VAD_ROW_SAMPLES);
      for (let i = 0; i < count; i++) {
        const frame = frames.subarray(i * VAD_FRAME_SAMPLES, (i + 1) * VAD_FRAME_SAMPLES);
        rows.set(context, i * VAD_ROW_SAMPLES);
        rows.set(frame, i * VAD_ROW_SAMPLES + VAD_CONTEXT_SAMPLES);
        context = frame.slice(-VAD_CONTEXT_SAMPLES);
      }
      // Each call needs the state that the one before it leaves, even when the caller does not wait.
      const result = previous.then(async () => {
        const { probabilities, ...next } = await inference.call('speech', { rows, ...state });
        state = next;
        return probabilities;
      });
      previous = result.catch(() => {});
      return result;
    };
  }

  return {
    follow,
    turnEnded: (audio, signal) => inference.call('turnEnded', audio.slice(-TURN_SAMPLES), signal),
    close: inference.close,
  };
}
