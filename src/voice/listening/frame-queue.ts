import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';

export interface Frame {
  samples: Float32Array;
  /** When it would have arrived, had it been sent alone. */
  arrivedAt: number;
}

/** Cuts PCM16 of any length, even half a sample, into whole frames. */
export interface FrameQueue {
  push(bytes: Uint8Array, now: number): void;
  /** Leaves out this many bytes, and keeps the samples after them whole. */
  skip(length: number): void;
  take(most: number): Frame[];
  /** Forgets all but the newest frames. */
  keep(newest: number): void;
  size(): number;
}

const BYTES_PER_MS = 32;
/** A piece that is further than this from a microphone's pace is a recording, all of which begins as it arrives. */
const JITTER_MS = 250;

/**
 * After an odd number of bytes, a piece either finishes the split sample or, if that byte was a stray, starts afresh.
 * Read from the wrong byte, any sound is noise at full volume, which tells the two apart.
 */
function startsWithWholeSample(bytes: Uint8Array): boolean {
  const pairs = Math.min(256, bytes.length >> 1);
  const signed = new Int8Array(bytes.buffer, bytes.byteOffset, pairs * 2);
  const size = (first: number): number =>
    signed.reduce((sum, byte, at) => (at % 2 === first ? sum + Math.abs(byte) : sum), 0);
  return pairs >= 64 && size(1) * 4 + pairs < size(0);
}

export function createFrameQueue(): FrameQueue {
  const frames: Frame[] = [];
  const partial = Buffer.alloc(VAD_FRAME_SAMPLES * 2);
  let filled = 0;
  let pushedAt = Number.NEGATIVE_INFINITY;
  let keptPace = false;
  return {
    push(bytes, now) {
      const sinceMs = now - pushedAt;
      const keepsPace = Math.abs(sinceMs - bytes.length / BYTES_PER_MS) <= JITTER_MS;
      // For a long piece, once may be chance: a recording can be just as long as the wait before it.
      const spanMs = keepsPace && (keptPace || sinceMs <= 2 * JITTER_MS) ? sinceMs : 0;
      keptPace = keepsPace;
      pushedAt = now;
      if (filled % 2 && startsWithWholeSample(bytes)) filled--;
      for (let offset = 0; offset < bytes.length; ) {
        const piece = bytes.subarray(offset, offset + partial.length - filled);
        partial.set(piece, filled);
        offset += piece.length;
        filled = (filled + piece.length) % partial.length;
        if (filled > 0) return;
        const samples = new Float32Array(VAD_FRAME_SAMPLES);
        for (let index = 0; index < samples.length; index++) samples[index] = partial.readInt16LE(index * 2) / 32_768;
        frames.push({ samples, arrivedAt: now - Math.min(spanMs, (bytes.length - offset) / BYTES_PER_MS) });
      }
    },
    skip(length) {
      if (length % 2) filled += filled % 2 ? -1 : 1;
    },
    take: (most) => frames.splice(0, most),
    keep: (newest) => void frames.splice(0, Math.max(0, frames.length - newest)),
    size: () => frames.length,
  };
}
