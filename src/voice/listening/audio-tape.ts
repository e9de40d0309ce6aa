import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';

/** The last 33 seconds of the microphone, by frame number. */
export interface AudioTape {
  record(frame: Float32Array, arrivedAt: number): void;
  slice(from: number, to: number): Float32Array;
  /** When a frame reached the server, as `performance.now()` gave it. */
  timeOf(frame: number): number;
}

const FRAMES_KEPT = 1024;

export function createAudioTape(): AudioTape {
  const samples = new Float32Array(FRAMES_KEPT * VAD_FRAME_SAMPLES);
  const offsetOf = (frame: number): number => (frame % FRAMES_KEPT) * VAD_FRAME_SAMPLES;
  const arrivals = new Float64Array(FRAMES_KEPT);
  let length = 0;
  return {
    record(frame, arrivedAt) {
      samples.set(frame, offsetOf(length));
      arrivals[length++ % FRAMES_KEPT] = arrivedAt;
    },
    slice(from, to) {
      const first = Math.max(from, 0, length - FRAMES_KEPT);
      const audio = new Float32Array(Math.max(0, to - first) * VAD_FRAME_SAMPLES);
      for (let frame = first; frame < to; frame++) {
        const offset = offsetOf(frame);
        audio.set(samples.subarray(offset, offset + VAD_FRAME_SAMPLES), (frame - first) * VAD_FRAME_SAMPLES);
      }
      return audio;
    },
    timeOf: (frame) => arrivals[frame % FRAMES_KEPT] ?? 0,
  };
}
