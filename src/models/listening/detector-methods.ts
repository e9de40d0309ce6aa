import { VAD_FRAME_SAMPLES } from '../speech.ts';

/** Silero takes each frame in a row that begins with this much of the frame before. */
export const VAD_CONTEXT_SAMPLES = 64;
export const VAD_ROW_SAMPLES = VAD_CONTEXT_SAMPLES + VAD_FRAME_SAMPLES;
export const VAD_STATE_SIZE = 128;

/** Smart Turn hears the last 8 s. */
export const TURN_SAMPLES = 128_000;

export interface VadState {
  hidden: Float32Array;
  cell: Float32Array;
}

/** What the detector's process answers. It remembers nothing between calls. */
export type DetectorMethods = {
  speech(input: VadState & { rows: Float32Array }): Promise<VadState & { probabilities: Float32Array }>;
  /** Takes at most `TURN_SAMPLES`. */
  turnEnded(audio: Float32Array, signal: AbortSignal): Promise<number>;
};
