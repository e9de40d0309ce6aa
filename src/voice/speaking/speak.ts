import type { Synthesizer } from '../../models/speech.ts';
import { choosePhrase, lengthOf, MAX_PHRASE_LENGTH } from './choose-phrase.ts';
import { cleanPhrase } from './clean-phrase.ts';
import { type FLUSH, followText } from './follow-text.ts';
import { Break, hasWords, type Piece } from './piece.ts';

export { FLUSH } from './follow-text.ts';

export type Speech =
  /** The next slice of the reply as written; its audio follows, if it has any. Joined, the slices are the reply. */
  | { type: 'phrase'; text: string }
  /** `pause` marks the silence between phrases. */
  | { type: 'audio'; pcm: Int16Array; pause?: true }
  /** The voice cannot speak the script or the language of the current phrase. `reason` tells the user what to do. */
  | { type: 'unspeakable'; reason: string };

export interface SpeakSetup {
  synthesizer: Synthesizer;
  /** The audio that has been made but not yet played. */
  bufferedMs: () => number;
  signal: AbortSignal;
  /** The `LANGUAGE` setting. It guides the guess at the reply's own language. */
  language?: string;
}

const PAUSE_MS = { [Break.none]: 0, [Break.word]: 30, [Break.clause]: 200, [Break.sentence]: 340 };
/** What starting any phrase costs a voice, as a length of text. */
const FIXED_COST = 8;
/** A voice's speed varies with the words and the machine's load. */
const SAFETY_FACTOR = 1.3;
const SAFETY_MS = 80;
/** How often a waiting phrase is weighed against the shrinking buffer. */
const RECHECK_MS = 40;

const WRONG_SCRIPT = 'This voice cannot speak that script, so such text can only be shown.';

const saidBy = (pieces: readonly Piece[]): string => pieces.map(({ said }) => said).join('');

/**
 * Speaks a reply while it is being written. The first phrase is as short as sounds natural; later ones are whole
 * sentences when the buffered audio leaves time to make them. Throws when `signal` aborts, or `text` or the voice fails.
 */
export async function* speak(
  text: AsyncIterable<string | typeof FLUSH>,
  { synthesizer, bufferedMs, signal, language = 'en' }: SpeakSetup,
): AsyncIterable<Speech> {
  const reply = followText(text, language, signal);
  /** The head start that the voice needed on the last phrase, for each letter of it. */
  let leadMsPerLetter: number | undefined;
  /** The silence that is owed if more is said, and when the audio before it runs out. */
  let pause = { ms: 0, fromMs: 0 };

  function room(): number | 'opening' {
    if (leadMsPerLetter === undefined) return 'opening';
    const affordable = (bufferedMs() - SAFETY_MS) / (leadMsPerLetter * SAFETY_FACTOR) - FIXED_COST;
    return Math.min(MAX_PHRASE_LENGTH, affordable);
  }

  function nextPhrase(): Piece[] {
    const { pieces, input } = reply.waiting();
    const count = choosePhrase(pieces, { room: room(), input, streams: synthesizer.streams });
    if (!count || synthesizer.canSpeak(saidBy(pieces.slice(0, count)))) return reply.take(count);
    // A few foreign words may be a quotation: only the whole sentence can tell.
    return reply.take(choosePhrase(pieces, { room: MAX_PHRASE_LENGTH, input }));
  }

  function* settlePause(): Iterable<Speech> {
    const silentMs = bufferedMs() > 0 ? 0 : Math.max(0, performance.now() - pause.fromMs);
    const samples = Math.round(((pause.ms - silentMs) * synthesizer.sampleRate) / 1000);
    pause.ms = 0;
    if (samples > 0) yield { type: 'audio', pcm: new Int16Array(samples), pause: true };
  }

  async function* voice(words: string, length: number): AsyncIterable<Speech> {
    let behindMs = 0;
    let leadMs = 1;
    let askedAt = performance.now();
    for await (const pcm of synthesizer.speak(words, signal, reply.language())) {
      signal.throwIfAborted();
      behindMs += performance.now() - askedAt;
      leadMs = Math.max(leadMs, behindMs);
      behindMs -= (pcm.length * 1000) / synthesizer.sampleRate;
      yield { type: 'audio', pcm };
      askedAt = performance.now();
    }
    leadMsPerLetter = leadMs / (length + FIXED_COST);
  }

  try {
    while (!reply.finished()) {
      if (pause.ms && hasWords(saidBy(reply.waiting().pieces))) yield* settlePause();
      const pieces = nextPhrase();
      const last = pieces.at(-1);
      if (!last) {
        await reply.changed(RECHECK_MS);
        continue;
      }
      yield { type: 'phrase', text: pieces.map(({ written }) => written).join('') };
      const said = saidBy(pieces);
      const words = cleanPhrase(said, reply.language());
      if (!words) continue;
      const reason = synthesizer.lacks?.(reply.language()) ?? (synthesizer.canSpeak(said) ? undefined : WRONG_SCRIPT);
      if (reason) yield { type: 'unspeakable', reason };
      else {
        yield* voice(words, lengthOf(said));
        pause = { ms: PAUSE_MS[last.after], fromMs: performance.now() + bufferedMs() };
      }
    }
  } finally {
    reply.stop();
  }
}
