import { VAD_FRAME_SAMPLES, type VoiceDetector } from '../../models/speech.ts';
import { createAudioTape } from './audio-tape.ts';
import { createEchoFilter } from './echo-filter.ts';
import { createForeground } from './foreground.ts';
import { createFrameQueue, type Frame } from './frame-queue.ts';
import type { PlayedSound } from './played-sound.ts';
import { type Cue, createTurnTaking, FRAME_MS } from './turn-taking.ts';
import { type Ears, followUtterance, type Hearing, type Utterance } from './utterance.ts';

export interface Listener {
  /** Takes microphone bytes: 16 kHz mono PCM16, in pieces of any length and at any pace. */
  hear(bytes: Uint8Array): void;
  /** Takes bytes that must not be heard. */
  ignore(bytes: Uint8Array): void;
  /** Ends what is being said, as if a long silence had followed. */
  flush(): void;
  close(): void;
}

export interface ListenerSetup extends Ears {
  /** The detector, once every model that listening needs has loaded. */
  detector(): VoiceDetector | undefined;
  played: PlayedSound;
  /** Whether words are wanted while they are still being spoken. */
  watchful(): boolean;
  onHearing(hearing: Hearing): void;
}

/** A microphone that has sent nothing for this long has stopped. */
const STALL_MS = 1000;
const KEPT_WHILE_LOADING = 15_000 / FRAME_MS;
const MAX_BACKLOG = (10 * 60_000) / FRAME_MS;
const BATCH_FRAMES = 32;

/** Turns one microphone's frames into utterances. */
export function createListener(setup: ListenerSetup): Listener {
  const queue = createFrameQueue();
  const tape = createAudioTape();
  const echo = createEchoFilter(setup.played);
  const foreground = createForeground();
  const turnTaking = createTurnTaking();
  let detect: ((frames: Float32Array) => Promise<Float32Array>) | undefined;
  let utterance: Utterance | undefined;
  let previousEnd = Number.NEGATIVE_INFINITY;
  let draining = false;
  let flushing = false;
  let closed = false;
  let stall: NodeJS.Timeout | undefined;

  function apply(cues: Cue[], detector: VoiceDetector): void {
    for (const cue of cues) {
      if (cue.type === 'start') {
        const judge = (waitMs: number): void => apply(turnTaking.judge(waitMs), detector);
        const afterMs = (cue.onset - previousEnd) * FRAME_MS;
        utterance = followUtterance({ ...setup, detector, tape, echo, judge, onset: cue.onset, afterMs });
      } else if (utterance?.follow(cue) && cue.type === 'end') previousEnd = cue.lastSpeech;
    }
  }

  async function process(frames: Frame[], detector: VoiceDetector): Promise<void> {
    const samples = new Float32Array(frames.length * VAD_FRAME_SAMPLES);
    for (const [index, frame] of frames.entries()) samples.set(frame.samples, index * VAD_FRAME_SAMPLES);
    detect ??= detector.follow();
    const probabilities = await detect(samples);
    for (const [index, frame] of frames.entries()) {
      if (turnTaking.needsJudgement()) await utterance?.judged();
      if (closed) return;
      tape.record(frame.samples, frame.arrivedAt);
      const speech = foreground(frame.samples, echo.isEcho(frame) ? 0 : (probabilities[index] ?? 0));
      apply(turnTaking.frame(speech, setup.watchful()), detector);
    }
  }

  async function drain(): Promise<void> {
    const detector = setup.detector();
    if (draining) return;
    if (!detector) return queue.keep(KEPT_WHILE_LOADING);
    draining = true;
    try {
      while (queue.size() > 0 && !closed) await process(queue.take(BATCH_FRAMES), detector);
      if (flushing && !closed) apply(turnTaking.flush(), detector);
    } catch (error) {
      if (!closed) setup.onHearing({ type: 'failed', error: error as Error });
    } finally {
      draining = false;
      flushing = false;
    }
  }

  function flush(): void {
    flushing = true;
    void drain();
    if (!setup.detector()) stall?.refresh();
  }

  return {
    hear(bytes) {
      if (queue.size() > MAX_BACKLOG) {
        queue.skip(bytes.length);
        throw new Error('More than ten minutes of audio is waiting, so this frame was dropped. Send it more slowly.');
      }
      queue.push(bytes, performance.now());
      flushing = false;
      clearTimeout(stall);
      // A client that sends long frames is silent for as long between them.
      stall = setTimeout(flush, STALL_MS + Math.min(STALL_MS, (bytes.length / 2 / VAD_FRAME_SAMPLES) * FRAME_MS));
      void drain();
    },
    ignore: (bytes) => queue.skip(bytes.length),
    flush,
    close() {
      closed = true;
      clearTimeout(stall);
      utterance?.abandon();
    },
  };
}
