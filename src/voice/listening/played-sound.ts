import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';
import { type Spectrum, spectrumOf } from './spectrum.ts';

/** What the client has been given to play, by the server's clock. */
export interface PlayedSound {
  add(pcm: Int16Array, sampleRate: number, startsAt: number): void;
  /** Playback stopped at this time. */
  cut(time: number): void;
  soundedBetween(from: number, to: number): boolean;
  /** The frame that begins at `hop * HOP_MS`, unless it is silent. */
  spectrumAt(hop: number): Spectrum | undefined;
}

interface Chunk {
  pcm: Int16Array;
  samplesPerMs: number;
  start: number;
  end: number;
}

export const HOP_MS = 8;
const SAMPLE_MS = 1000 / MICROPHONE_RATE;
const FRAME_MS = VAD_FRAME_SAMPLES * SAMPLE_MS;
const KEPT_MS = 10_000;
/** About 60 dB below full scale. */
const SILENT_POWER = 0.05;

export function createPlayedSound(): PlayedSound {
  let chunks: Chunk[] = [];
  const spectra = new Map<number, Spectrum | undefined>();

  function measure(from: number): Spectrum | undefined {
    const frame = new Float32Array(VAD_FRAME_SAMPLES);
    for (const { pcm, samplesPerMs, start, end } of chunks) {
      if (end <= from || start >= from + FRAME_MS) continue;
      for (
        let i = Math.max(0, Math.ceil((start - from) / SAMPLE_MS));
        i < frame.length && from + i * SAMPLE_MS < end;
        i++
      ) {
        const position = (from + i * SAMPLE_MS - start) * samplesPerMs;
        const before = pcm[Math.floor(position)] ?? 0;
        frame[i] = (before + ((pcm[Math.ceil(position)] ?? before) - before) * (position % 1)) / 32_768;
      }
    }
    const spectrum = spectrumOf(frame);
    return spectrum.total > SILENT_POWER ? spectrum : undefined;
  }

  function forgetFrom(time: number): void {
    const old = performance.now() - KEPT_MS;
    for (const hop of spectra.keys()) if (hop * HOP_MS + FRAME_MS > time || hop * HOP_MS < old) spectra.delete(hop);
    chunks = chunks.filter(({ end }) => end > old);
  }

  return {
    add(pcm, sampleRate, start) {
      forgetFrom(start);
      chunks.push({ pcm, samplesPerMs: sampleRate / 1000, start, end: start + (pcm.length / sampleRate) * 1000 });
    },
    cut(time) {
      forgetFrom(time);
      chunks = chunks
        .filter(({ start }) => start < time)
        .map((chunk) => ({ ...chunk, end: Math.min(chunk.end, time) }));
    },
    soundedBetween: (from, to) => chunks.some(({ start, end }) => start < to && end > from),
    spectrumAt(hop) {
      if (!spectra.has(hop)) spectra.set(hop, measure(hop * HOP_MS));
      return spectra.get(hop);
    },
  };
}
