import type { Transcript } from '../speech.ts';
import { decodeGreedily, type Hypothesis } from './decode-greedily.ts';
import type { Network } from './load-network.ts';
import { trailingLoop } from './trailing-loop.ts';
import { fullWindow, MAX_SAMPLES, sparseWindow, type Window } from './window.ts';

export interface TranscribeRequest {
  audio: Float32Array;
  language: string;
  /** How many positions stand for the padding in the first try. */
  standIns: number;
  /** The speaker is going on. A second try would be out of date, and would hold up the final transcript. */
  partial?: boolean;
  signal: AbortSignal;
}

/** The decoder has 448 positions, and the prompt takes four. */
const MAX_TOKENS = 444;
/** Fast English needs 6 a second, but some scripts take several tokens for each letter. */
const TOKENS_PER_SECOND = 24;

/** Under this, the words are a guess. A full window does no better on anything above it, at ten times the cost. */
const MIN_CONFIDENCE = 0.2;

const NOTHING: Transcript = { text: '', confidence: 0 };

/** People say "no, no"; a word said three times, or a whole phrase twice, deserves a second look. */
function repeats(tokens: number[]): boolean {
  const { period, copies } = trailingLoop(tokens);
  return copies >= (period < 4 ? 3 : 2);
}

/** A text that never ended is stuck in a loop, of which one copy is kept. */
function withoutLoop({ tokens, ended }: Hypothesis): number[] {
  if (ended) return tokens;
  const { period, copies } = trailingLoop(tokens);
  return tokens.slice(0, tokens.length - period * (copies - 1));
}

/** Listens through a sparse window, and again through the full one if that went wrong. */
export async function transcribe(
  { description, listen }: Network,
  { audio, language, standIns, partial, signal }: TranscribeRequest,
): Promise<Transcript> {
  if (audio.length > MAX_SAMPLES) throw new RangeError('Whisper takes at most 30 s of audio at a time.');
  if (language !== 'auto' && !Object.hasOwn(description.languages, language)) {
    throw new RangeError(`Whisper does not know the language "${language}". Use a code such as "en", or "auto".`);
  }
  const maxTokens = Math.min(MAX_TOKENS, TOKENS_PER_SECOND * (1 + audio.length / 16_000));

  async function attempt(window: Window, suspect: (tokens: number[]) => boolean): Promise<Hypothesis> {
    const giveUp = (tokens: number[]): boolean => tokens.length >= maxTokens || suspect(tokens);
    return decodeGreedily(await listen(audio, window), description, { language, giveUp, signal });
  }
  const doubtful = ({ tokens, ended, confidence }: Hypothesis): boolean =>
    tokens.length > 0 && (!ended || confidence < MIN_CONFIDENCE);

  const sparse = sparseWindow(audio.length, standIns);
  let heard = sparse && (await attempt(sparse, repeats));
  if (!heard || (doubtful(heard) && !partial)) heard = await attempt(fullWindow(), () => false);

  const bytes = withoutLoop(heard).map((token) => description.vocabulary[token]);
  const text = Buffer.from(bytes.join(''), 'latin1').toString().trim();
  const hasWords = /[\p{L}\p{N}]/u.test(text) && heard.confidence >= MIN_CONFIDENCE / 2;
  return hasWords ? { text, confidence: heard.confidence } : NOTHING;
}
