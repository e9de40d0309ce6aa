import { VAD_FRAME_SAMPLES } from '../speech.ts';
import {
  type DetectorMethods,
  VAD_CONTEXT_SAMPLES,
  VAD_ROW_SAMPLES,
  VAD_STATE_SIZE,
  type VadState,
} from './detector-methods.ts';

/** Under this probability, nobody is speaking or trailing off. */
const IDLE_PROBABILITY = 0.1;
/** A frame with less than this many times the power of the room's own noise holds nothing new. */
const QUIET_RATIO = 2.5;
/** The estimate of the room's noise drops at once, and rises by this factor a frame. */
const FLOOR_RISE = 1.05;
/** -80 dB: below the noise of any microphone. */
const MIN_FLOOR = 1e-8;
const MAX_HELD_FRAMES = 5;

/**
 * Gives each frame of one microphone its probability of speech. Silero's state is kept here, so that a restart of its
 * process loses nothing.
 *
 * Waking that process costs more than the model does. So in a quiet room frames are answered with the last
 * probability and held, to go along with the first louder one. The model still hears every frame, in order.
 */
export function followMicrophone(speech: DetectorMethods['speech']): (frames: Float32Array) => Promise<Float32Array> {
  let state: VadState = { hidden: new Float32Array(VAD_STATE_SIZE), cell: new Float32Array(VAD_STATE_SIZE) };
  let context = new Float32Array(VAD_CONTEXT_SAMPLES);
  let held: Float32Array[] = [];
  let floor = Number.POSITIVE_INFINITY;
  let latest = 1;
  let previous: Promise<unknown> = Promise.resolve();

  function isQuiet(frame: Float32Array): boolean {
    let power = 0;
    for (const sample of frame) power += (sample * sample) / VAD_FRAME_SAMPLES;
    floor = Math.max(MIN_FLOOR, Math.min(power, floor * FLOOR_RISE));
    return power < floor * QUIET_RATIO;
  }

  async function judge(frames: Float32Array[]): Promise<Float32Array> {
    const quiet = frames.filter(isQuiet).length === frames.length;
    held = held.concat(frames);
    if (frames.length === 0 || (quiet && latest < IDLE_PROBABILITY && held.length <= MAX_HELD_FRAMES)) {
      return new Float32Array(frames.length).fill(latest);
    }
    const rows = new Float32Array(held.length * VAD_ROW_SAMPLES);
    held.splice(0).forEach((frame, row) => {
      rows.set(context, row * VAD_ROW_SAMPLES);
      rows.set(frame, row * VAD_ROW_SAMPLES + VAD_CONTEXT_SAMPLES);
      context = frame.slice(-VAD_CONTEXT_SAMPLES);
    });
    const { probabilities, ...next } = await speech({ rows, ...state });
    state = next;
    latest = probabilities.at(-1) as number;
    return probabilities.slice(-frames.length);
  }

  return async (samples) => {
    const length = samples.length / VAD_FRAME_SAMPLES;
    if (!Number.isInteger(length)) throw new RangeError(`Pass whole frames of ${VAD_FRAME_SAMPLES} samples.`);
    const frames = Array.from({ length }, (_, i) => samples.slice(i * VAD_FRAME_SAMPLES, (i + 1) * VAD_FRAME_SAMPLES));
    // Each call needs the state that the one before it leaves, even when the caller does not wait.
    const result = previous.then(() => judge(frames));
    previous = result.catch(() => {});
    return result;
  };
}
