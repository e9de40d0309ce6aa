import { growingWindows } from '../phonemes/growing-windows.ts';

/** Each frame becomes this many samples: 11.6 ms. */
const FRAME_SAMPLES = 256;
/** The decoder sees this far to each side, so windows with this much overlap join without a seam. */
const CONTEXT_FRAMES = 13;
const FIRST_WINDOW_FRAMES = 20;
/** Bounds the time that a cancellation waits. */
const MAX_WINDOW_FRAMES = 160;

/** Decodes `[channels, length]` frames a window at a time. */
export async function* decodeInWindows(
  frames: Float32Array,
  channels: number,
  decode: (window: Float32Array) => Promise<Float32Array>,
): AsyncIterable<Float32Array> {
  const length = frames.length / channels;
  for (const [start, end] of growingWindows(0, length, FIRST_WINDOW_FRAMES, MAX_WINDOW_FRAMES)) {
    const from = Math.max(0, start - CONTEXT_FRAMES);
    const to = Math.min(length, end + CONTEXT_FRAMES);
    const window = new Float32Array(channels * (to - from));
    for (let channel = 0; channel < channels; channel++) {
      window.set(frames.subarray(channel * length + from, channel * length + to), channel * (to - from));
    }
    yield (await decode(window)).subarray((start - from) * FRAME_SAMPLES, (end - from) * FRAME_SAMPLES);
  }
}
