import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';

interface Stretch {
  start_ms: number;
  end_ms: number;
  audio: Float32Array;
}

interface Frame {
  samples: Float32Array;
  probability: number;
}

const FRAME_MS = (VAD_FRAME_SAMPLES * 1000) / MICROPHONE_RATE;
const frames = (ms: number): number => Math.round(ms / FRAME_MS);
const STARTS_AT = 0.5;
const GOES_ON_AT = 0.3;
/** Kept on each side of speech, whose first and last sounds are too soft for the detector. */
const MARGIN = frames(320);
/** Whisper is apt to stop at a pause and drop the next speaker's words, so even a short one ends a stretch. */
const PAUSE = frames(384);
/** A transcriber takes 30 s at most. */
const LONGEST = frames(25_000);
/** A gap is judged over this many frames, so that the silence inside a "t" does not count as one. */
const GAP = 5;

/** Where to cut speech that has no pause: the least speech-like moment of its second half. */
function quietestPoint(held: Frame[]): number {
  let best = { at: held.length, score: Number.POSITIVE_INFINITY };
  for (let from = held.length >> 1; from + GAP <= held.length; from++) {
    let score = 0;
    for (const { samples, probability } of held.slice(from, from + GAP)) {
      score += probability + Math.hypot(...samples) / Math.sqrt(samples.length);
    }
    if (score < best.score) best = { at: from + (GAP >> 1), score };
  }
  return best.at;
}

/** The stretches of speech in a recording. `judge` gives each whole frame its probability of speech. */
export async function* cutAtPauses(
  pieces: AsyncIterable<Float32Array>,
  judge: (frames: Float32Array) => Promise<Float32Array>,
): AsyncIterable<Stretch> {
  const held: Frame[] = [];
  let seen = 0;
  let speaking = false;
  let silent = 0;

  function take(count: number): Stretch {
    const first = seen - held.length;
    const audio = new Float32Array(count * VAD_FRAME_SAMPLES);
    for (const [at, { samples }] of held.splice(0, count).entries()) audio.set(samples, at * VAD_FRAME_SAMPLES);
    return { start_ms: first * FRAME_MS, end_ms: (first + count) * FRAME_MS, audio };
  }

  function* hear(frame: Frame): Iterable<Stretch> {
    held.push(frame);
    seen++;
    speaking ||= frame.probability >= STARTS_AT;
    silent = frame.probability < GOES_ON_AT ? silent + 1 : 0;
    if (!speaking) held.splice(0, held.length - MARGIN);
    else if (silent >= PAUSE) {
      yield take(Math.max(0, held.length - silent) + (PAUSE >> 1));
      speaking = false;
    } else if (held.length >= LONGEST) {
      yield take(quietestPoint(held));
      speaking = held.some(({ probability }) => probability >= GOES_ON_AT);
    }
  }

  let rest = new Float32Array(0);
  for await (const piece of pieces) {
    const joined = new Float32Array(rest.length + piece.length);
    joined.set(rest);
    joined.set(piece, rest.length);
    const whole = joined.length - (joined.length % VAD_FRAME_SAMPLES);
    rest = joined.slice(whole);
    for (const [at, probability] of (await judge(joined.subarray(0, whole))).entries()) {
      yield* hear({ samples: joined.subarray(at * VAD_FRAME_SAMPLES, (at + 1) * VAD_FRAME_SAMPLES), probability });
    }
  }
  if (!speaking) return;
  held.push({ samples: rest, probability: 0 });
  seen++;
  yield take(held.length);
}
