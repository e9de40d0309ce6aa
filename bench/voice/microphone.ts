import { MICROPHONE_RATE } from '../../src/protocol/frames.ts';

export const FRAME_MS = 32;
const SAMPLES_PER_MS = MICROPHONE_RATE / 1000;
const FRAME_SAMPLES = SAMPLES_PER_MS * FRAME_MS;
/** Room noise before the clip starts. */
export const LEAD_MS = 8 * FRAME_MS;
/** About 60 dB below full scale. */
const NOISE_PEAK = 0.0017;

/** A clip in a quiet room, frame by frame and without end. The noise is the same in every run. */
export function* microphone(clip: Float32Array, leadMs = LEAD_MS): Generator<Float32Array, never> {
  let seed = 1;
  const noise = (): number => {
    seed = (seed * 48_271) % 0x7fff_ffff;
    return (seed / 0x4000_0000 - 1) * NOISE_PEAK;
  };
  for (let at = -leadMs * SAMPLES_PER_MS; ; at += FRAME_SAMPLES) {
    yield new Float32Array(FRAME_SAMPLES).map((_, i) => clip[at + i] ?? noise());
  }
}
