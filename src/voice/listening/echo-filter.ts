import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';
import { createEchoPath, type Heard, MAX_ECHO_DELAY_MS } from './echo-path.ts';
import type { Frame } from './frame-queue.ts';
import { HOP_MS, type PlayedSound } from './played-sound.ts';
import { spectrumOf } from './spectrum.ts';
import { FRAME_MS } from './turn-taking.ts';

/** Keeps her own voice, coming back from open speakers, from counting as the owner's. */
export interface EchoFilter {
  /** Takes every frame in order. True when this one holds nothing but echo. */
  isEcho(frame: Frame): boolean;
  /**
   * Silences the echo in audio that begins at frame `from`, by what has been learned since it was heard.
   * Gives nothing when too little is left to be a word.
   */
  clean(audio: Float32Array, from: number): Float32Array | undefined;
  /** False with headphones, or where the client cancels the echo well. */
  suspected(): boolean;
}

/** A frame is someone else's when echo leaves this share of it unexplained, and that is well above the room's noise. */
const OTHER_SHARE = 0.3;
const ABOVE_NOISE = 8;
const NOISE_RISE = 1.01;
const MIN_WORD_FRAMES = 4;
/** The quiet edges of the owner's words are kept too. */
const EDGE_FRAMES = 3;
const FRAMES_KEPT = 8000 / FRAME_MS;
/** A microphone that is later than this was paused, and its clock starts anew. */
const RESYNC_MS = 400;

export function createEchoFilter(played: PlayedSound): EchoFilter {
  const path = createEchoPath(played);
  /** The frames that her voice may be in, by number. */
  const suspects = new Map<number, Heard>();
  let count = 0;
  let endedAt = Number.NEGATIVE_INFINITY;
  let noise = Number.POSITIVE_INFINITY;

  function onlyEcho(heard: Heard | undefined): boolean {
    if (!heard || !path.exists()) return false;
    return path.remainder(heard) < Math.max(heard.spectrum.total * OTHER_SHARE, noise * ABOVE_NOISE);
  }

  return {
    isEcho({ samples, arrivedAt }) {
      const number = count++;
      suspects.delete(number - FRAMES_KEPT);
      const before = endedAt;
      // Frames arrive unevenly but were recorded evenly, so the earliest arrivals tell the time best.
      endedAt = arrivedAt - endedAt > RESYNC_MS ? arrivedAt : Math.min(arrivedAt, endedAt + FRAME_MS + 0.01);
      if (!played.soundedBetween(endedAt - MAX_ECHO_DELAY_MS - 300, endedAt)) return false;
      const heard = { spectrum: spectrumOf(samples), hop: Math.round((endedAt - FRAME_MS) / HOP_MS) };
      noise = Math.min(noise * NOISE_RISE + 1e-6, heard.spectrum.total);
      suspects.set(number, heard);
      // A recording's frames all come at one time, and would add up one chance likeness until it passed for an echo.
      if (endedAt - before >= HOP_MS) path.learn(heard);
      return onlyEcho(heard);
    },
    clean(audio, from) {
      const others = Array.from(
        { length: audio.length / VAD_FRAME_SAMPLES },
        (_, index) => !onlyEcho(suspects.get(from + index)),
      );
      const isOwners = (index: number): boolean =>
        others.slice(Math.max(0, index - EDGE_FRAMES), index + EDGE_FRAMES + 1).includes(true);
      // Frames from before she began are mostly the silence ahead of the sound, and prove nothing.
      const firstSuspect = others.findIndex((_, index) => suspects.has(from + index));
      const proof = firstSuspect > 10 ? others : others.slice(Math.max(0, firstSuspect));
      if (others.includes(false) && proof.filter(Boolean).length < MIN_WORD_FRAMES) return undefined;
      for (const index of others.keys()) {
        if (!isOwners(index)) audio.fill(0, index * VAD_FRAME_SAMPLES, (index + 1) * VAD_FRAME_SAMPLES);
      }
      return audio;
    },
    suspected: path.suspected,
  };
}
