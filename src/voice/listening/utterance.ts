import type { Transcript, VoiceDetector } from '../../models/speech.ts';
import type { AudioTape } from './audio-tape.ts';
import type { EchoFilter } from './echo-filter.ts';
import { MAX_ECHO_DELAY_MS } from './echo-path.ts';
import { ownersWords } from './owners-words.ts';
import { type Cue, FRAME_MS } from './turn-taking.ts';
import { waitForMore } from './wait-for-more.ts';
import { wordsOf } from './words-of.ts';

export interface Words {
  text: string;
  /** When its first frame arrived, as `performance.now()` gave it. */
  startedAt: number;
  /** When the detector last heard it. */
  endedAt: number;
  /** The silence since the owner's previous words. */
  afterMs: number;
}

export type Hearing =
  /** A sound that may be speech has begun. */
  | { type: 'sound' }
  /** So far it is noise, echo or a "mm-hm". */
  | { type: 'nothing' }
  /** The owner is really speaking, and may not have finished. */
  | ({ type: 'speaking' } & Words)
  /** Probably the whole turn: a reply may be prepared, but not released. */
  | ({ type: 'draft' } & Words)
  | { type: 'draft_dropped' }
  | ({ type: 'turn' } & Words)
  /** Comes last, whether or not there was a turn. */
  | { type: 'over' }
  | { type: 'failed'; error: Error };

export interface Ears {
  /** `partial` audio may end in the middle of a word. */
  transcribe(audio: Float32Array, signal: AbortSignal, partial: boolean): Promise<Transcript>;
  /** What she was saying aloud between two times. Nothing when she was not replying at all. */
  herWords(from: number, to: number): string | undefined;
  /** The least silence that may end these words, beyond what they themselves suggest. */
  patienceMs(words: Words): number;
  /** How much of the latest audio a look at unfinished words may take. */
  peekSpanMs(): number;
}

export interface Utterance {
  /** Acts on a cue. Returns whether the utterance holds any of the owner's words. */
  follow(cue: Exclude<Cue, { type: 'start' }>): boolean;
  /** Resolves once the current pause has been judged. */
  judged(): Promise<void>;
  abandon(): void;
}

interface Setup extends Ears {
  detector: VoiceDetector;
  tape: AudioTape;
  echo: EchoFilter;
  onset: number;
  afterMs: number;
  judge(waitMs: number): void;
  onHearing(hearing: Hearing): void;
}

/** A sound with no words may be the first syllable of some. */
const WAIT_AFTER_NOTHING_MS = 500;
const SMART_TURN_FRAMES = 8000 / FRAME_MS;
const WORD_FRAMES = 320 / FRAME_MS;
/** For this long, a sound is looked at as often as can be until it shows words, since they may have to stop a reply. */
const EAGER_FRAMES = 1000 / FRAME_MS;
/** Half a word of her own echo is easily misheard as the owner's, and a wrong interruption costs more than a late one. */
const SURE_OVER_ECHO = 0.5;

/** Transcribes one utterance as its cues come, and reports what it turns out to be. */
export function followUtterance(setup: Setup): Utterance {
  const { tape, onset, afterMs, onHearing } = setup;
  const startedAt = tape.timeOf(onset);
  const life = new AbortController();
  const sealed: Promise<string>[] = [];
  let look = new AbortController();
  let judging = Promise.resolve();
  let peeking = false;
  let peekedTo = onset;
  let text = '';
  let atLastPause: { from: number; to: number; words: string } | undefined;
  let resumedAt = onset;
  let spoke = false;
  let endedAt = startedAt;
  const timed = (words: string): Words => ({ text: words, startedAt, endedAt, afterMs });
  onHearing({ type: 'sound' });

  async function read(from: number, to: number, signal: AbortSignal, partial = false): Promise<Transcript> {
    const during = [
      Math.max(startedAt - FRAME_MS, tape.timeOf(from)) - MAX_ECHO_DELAY_MS,
      tape.timeOf(to - 1),
    ] as const;
    const audio = setup.echo.clean(tape.slice(from, to), from);
    if (!audio) return { text: '', confidence: 0 };
    const transcript = await setup.transcribe(audio, signal, partial);
    signal.throwIfAborted();
    return { ...transcript, text: ownersWords(transcript.text, setup.herWords(...during)) };
  }

  /** Whisper sometimes stops at a pause. When more speech has brought no more words, the rest is read by itself. */
  async function readAll(from: number, to: number, signal: AbortSignal): Promise<Transcript> {
    const whole = await read(from, to, signal);
    let words = whole.text;
    const before = atLastPause;
    if (
      before?.from === from &&
      before.words &&
      to - resumedAt >= WORD_FRAMES &&
      words.length <= before.words.length + 1
    ) {
      const rest = (await read(before.to, to, signal)).text;
      if (rest && !wordsOf(words).join(' ').endsWith(wordsOf(rest).join(' '))) words = `${before.words} ${rest}`;
    }
    atLastPause = { from, to, words };
    return { ...whole, text: words };
  }

  function report(words: string): void {
    spoke ||= words !== '';
    if (words) onHearing({ type: 'speaking', ...timed(words) });
    else if (!spoke) onHearing({ type: 'nothing' });
  }

  async function peek(from: number, to: number, signal: AbortSignal): Promise<void> {
    peeking = true;
    peekedTo = to;
    // A failed peek costs nothing: the pause transcribes the same audio, and reports the fault if it is still there.
    const start = Math.max(from, to - Math.floor(setup.peekSpanMs() / FRAME_MS));
    const transcript = await read(start, to, signal, true).catch(() => undefined);
    peeking = false;
    if (!transcript || (transcript.text && setup.echo.suspected() && transcript.confidence < SURE_OVER_ECHO)) return;
    report(transcript.text && (start > from || sealed.length) ? `… ${transcript.text}` : transcript.text);
  }

  async function judgePause(from: number, to: number, signal: AbortSignal): Promise<void> {
    endedAt = tape.timeOf(to - 1) - FRAME_MS;
    const sound = tape.slice(Math.max(onset - 10, to - SMART_TURN_FRAMES), to);
    try {
      const [last, finished, ...earlier] = await Promise.all([
        readAll(from, to, signal),
        setup.detector.turnEnded(sound, signal),
        ...sealed,
      ]);
      signal.throwIfAborted();
      text = [...earlier, last.text].filter(Boolean).join(' ');
      report(text);
      const waitMs = text ? waitForMore({ ...last, text }, finished) : WAIT_AFTER_NOTHING_MS;
      setup.judge(Math.max(waitMs, setup.patienceMs(timed(text))));
    } catch (error) {
      if (signal.aborted) return;
      onHearing({ type: 'failed', error: error as Error });
      setup.judge(0);
    }
  }

  const wantsPeek = (to: number): boolean =>
    !peeking && (to - peekedTo >= WORD_FRAMES || (!spoke && to - onset <= EAGER_FRAMES));

  function lookAgain(): AbortSignal {
    look.abort();
    look = new AbortController();
    return look.signal;
  }

  return {
    follow(cue) {
      if (cue.type === 'peek' && wantsPeek(cue.to)) void peek(cue.from, cue.to, lookAgain());
      if (cue.type === 'pause') judging = judgePause(cue.from, cue.to, lookAgain());
      if (cue.type === 'seal') {
        const part = read(cue.from, cue.to, life.signal).then((transcript) => transcript.text);
        // The next pause awaits it, and reports its failure.
        part.catch(() => {});
        sealed.push(part);
      }
      if (cue.type === 'resume') {
        look.abort();
        resumedAt = cue.at;
        text = '';
        onHearing({ type: 'draft_dropped' });
      }
      if (cue.type === 'ending' && text) onHearing({ type: 'draft', ...timed(text) });
      if (cue.type === 'end' && text) onHearing({ type: 'turn', ...timed(text) });
      if (cue.type === 'end') onHearing({ type: 'over' });
      return text !== '';
    },
    judged: () => judging,
    abandon() {
      life.abort();
      look.abort();
    },
  };
}
