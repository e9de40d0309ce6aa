/**
 * Decides when an utterance starts, pauses and ends. It is pure: its only time is the count of 32 ms frames that it
 * has been given, and every position in a cue is such a count.
 */
export interface TurnTaking {
  /** `watchful` asks for early looks at the words: to show them, or because they may interrupt a reply. */
  frame(speechProbability: number, watchful: boolean): Cue[];
  /** Answers the latest `pause`: the turn is over once the silence has lasted this long. */
  judge(waitMs: number): Cue[];
  /** No more frames are coming for now, which counts as a silence of any length. */
  flush(): Cue[];
  /** True when a further frame would make no difference until `judge` is called, and so must wait for it. */
  needsJudgement(): boolean;
}

export type Cue =
  | { type: 'start'; onset: number }
  /** The speaker goes on, and the words so far may be looked at. */
  | { type: 'peek'; from: number; to: number }
  /** This part of a long utterance is final; later cues begin where it ends. */
  | { type: 'seal'; from: number; to: number }
  | { type: 'pause'; from: number; to: number }
  | { type: 'resume'; at: number }
  /** The end is near enough that a reply begun now is ready just in time. */
  | { type: 'ending' }
  | { type: 'end'; lastSpeech: number };

export const FRAME_MS = 32;
const MIN_WAIT_MS = 200;
export const MAX_WAIT_MS = 5000;
/** Audio that comes faster than it was spoken is held here, until the pause has been judged. */
const HOLD_AT_MS = 1500;

const frames = (ms: number): number => Math.ceil(ms / FRAME_MS);

const SPEECH = 0.5;
const SILENCE = 0.35;
const FRAMES_TO_START = 2;
const FRAMES_TO_RESUME = 2;
const LEAD_IN = frames(320);
/** About what the model and the voice need for their first words. */
const HEAD_START_MS = 400;
/** Less than this is too little to tell a word from a noise. */
const FIRST_PEEK = frames(400);
const PEEK_EVERY = frames(64);
/** A part this long is sealed at its next pause, which keeps the last window short. */
const SEAL_AT_PAUSE = frames(12_000);
/** Whisper takes 30 s at most, so a part with no pause is cut at its least speech-like frame. */
const SEAL_ANYWAY = frames(24_000);
const CUT_WITHIN = frames(6000);
const LONGEST_UTTERANCE = frames(10 * 60_000);

interface Utterance {
  onset: number;
  from: number;
  nextPeek: number;
  pause?: { at: number; waitMs?: number; ending?: boolean; flushed?: boolean };
}

export function createTurnTaking(): TurnTaking {
  let now = 0;
  let speechRun = 0;
  let previousEnd = 0;
  let utterance: Utterance | undefined;
  const recent: number[] = [];

  const silenceMs = ({ pause }: Utterance): number => {
    if (!pause) return 0;
    return pause.flushed ? Number.POSITIVE_INFINITY : (now - pause.at) * FRAME_MS;
  };

  function seal(open: Utterance, to: number): Cue {
    const { from } = open;
    open.from = to;
    return { type: 'seal', from, to };
  }

  function beginPause(open: Utterance): Cue[] {
    open.pause = { at: now - 1 };
    return [{ type: 'pause', from: open.from, to: now }];
  }

  function whileSpeaking(open: Utterance, probability: number, watchful: boolean): Cue[] {
    if (now - open.onset >= LONGEST_UTTERANCE) return flush();
    if (probability < SILENCE) return beginPause(open);
    if (now - open.from >= SEAL_ANYWAY) return [seal(open, now - recent.length + recent.indexOf(Math.min(...recent)))];
    if (!watchful || now < open.nextPeek) return [];
    open.nextPeek = now + PEEK_EVERY;
    return [{ type: 'peek', from: open.from, to: now }];
  }

  function whilePaused(open: Utterance): Cue[] {
    const { pause } = open;
    if (!pause) return [];
    if (speechRun >= FRAMES_TO_RESUME && !pause.flushed) {
      open.pause = undefined;
      const long = pause.at - open.from >= SEAL_AT_PAUSE;
      const middle = Math.floor((pause.at + now - speechRun + 1) / 2);
      return [{ type: 'resume', at: now - speechRun }, ...(long ? [seal(open, middle)] : [])];
    }
    if (pause.waitMs === undefined || (speechRun > 0 && !pause.flushed)) return [];
    const cues: Cue[] = [];
    if (!pause.ending && silenceMs(open) >= pause.waitMs - HEAD_START_MS) {
      pause.ending = true;
      cues.push({ type: 'ending' });
    }
    if (silenceMs(open) >= pause.waitMs) {
      utterance = undefined;
      previousEnd = pause.at + 1;
      speechRun = 0;
      cues.push({ type: 'end', lastSpeech: pause.at });
    }
    return cues;
  }

  function flush(): Cue[] {
    if (!utterance) return [];
    const cues = utterance.pause ? [] : beginPause(utterance);
    if (utterance.pause) utterance.pause.flushed = true;
    return [...cues, ...whilePaused(utterance)];
  }

  return {
    frame(probability, watchful) {
      now++;
      speechRun = probability >= SPEECH ? speechRun + 1 : 0;
      if (recent.push(probability) > CUT_WITHIN) recent.shift();
      if (utterance) return utterance.pause ? whilePaused(utterance) : whileSpeaking(utterance, probability, watchful);
      if (speechRun < FRAMES_TO_START) return [];
      const onset = now - speechRun;
      utterance = { onset, from: Math.max(previousEnd, onset - LEAD_IN), nextPeek: onset + FIRST_PEEK };
      return [{ type: 'start', onset }];
    },
    judge(waitMs) {
      if (!utterance?.pause) return [];
      utterance.pause.waitMs = Math.min(MAX_WAIT_MS, Math.max(MIN_WAIT_MS, waitMs));
      return whilePaused(utterance);
    },
    flush,
    needsJudgement: () => !!utterance && utterance.pause?.waitMs === undefined && silenceMs(utterance) >= HOLD_AT_MS,
  };
}
