import type { Description } from './converted-model.ts';
import type { Decoder } from './load-network.ts';
import { argmax, normalizer, probabilityOf } from './logits.ts';

/** The special tokens of the multilingual models. Text tokens come before all of them. */
const END = 50_257;
const START = 50_258;
const TRANSCRIBE = 50_359;
const NO_SPEECH = 50_362;
const NO_TIMESTAMPS = 50_363;
const SPACE = 220;

/** Above this, Whisper cannot tell the language: it calls most noises Norwegian, and then finds words in them. */
const MAX_NO_SPEECH_TO_DETECT = 0.35;

/**
 * Single words mostly score under 0.1, even quiet or clipped, and noises over 0.5. Whisper's no-speech probability
 * alone cannot part them: it reaches 0.6 for a quiet word, and falls to 0.4 for a sneeze.
 */
const MAX_NOISE_SCORE = 0.3;
/** Only silence reaches this, and in a long one Whisper is sure that it hears "you". */
const MAX_NO_SPEECH = 0.88;

export interface Hypothesis {
  /** Empty for noise. */
  tokens: number[];
  /** The geometric mean of the probabilities of the tokens and the end. */
  confidence: number;
  /** False when `giveUp` stopped it. */
  ended: boolean;
}

export interface DecodeRequest {
  language: string;
  /** Asked after each token. */
  giveUp(tokens: number[]): boolean;
  signal: AbortSignal;
}

/** Feeds the prompt. Gives Whisper's probability that nobody spoke, and the logits of the first token. */
async function prompt(
  decoder: Decoder,
  languages: Description['languages'],
  language: string,
): Promise<{ noSpeech: number; logits: Float32Array }> {
  const task = (code: string): number[] => [languages[code] as number, TRANSCRIBE, NO_TIMESTAMPS];
  let rows = await decoder(language === 'auto' ? [START] : [START, ...task(language)]);
  const opening = rows[0] as Float32Array;
  const noSpeech = probabilityOf([NO_SPEECH], opening);
  if (language === 'auto') {
    const score = (code: string): number => opening[languages[code] as number] as number;
    const likeliest = Object.keys(languages).reduce((best, code) => (score(code) > score(best) ? code : best));
    rows = await decoder(task(noSpeech > MAX_NO_SPEECH_TO_DETECT ? 'en' : likeliest));
  }
  return { noSpeech, logits: rows.at(-1) as Float32Array };
}

/** Takes the likeliest token at each step. Noise is known by the first, before any time goes into making words up. */
export async function decodeGreedily(
  decoder: Decoder,
  { languages, suppressed }: Description,
  { language, giveUp, signal }: DecodeRequest,
): Promise<Hypothesis> {
  function choose(logits: Float32Array, banned: number[]): { token: number; logProbability: number } {
    signal.throwIfAborted();
    const total = normalizer(logits);
    for (const token of banned) logits[token] = Number.NEGATIVE_INFINITY;
    const token = argmax(logits, END + 1);
    return { token, logProbability: (logits[token] as number) - total };
  }

  signal.throwIfAborted();
  const { noSpeech, logits } = await prompt(decoder, languages, language);
  // Whisper would like to describe a noise, as "[Music]" or "(dog barks)", with tokens that it is not allowed.
  const soundTag = probabilityOf(suppressed, logits);
  let next = choose(logits, [...suppressed, SPACE, END]);
  const noiseScore = (noSpeech * soundTag) / Math.exp(next.logProbability);
  if (noiseScore > MAX_NOISE_SCORE || noSpeech > MAX_NO_SPEECH) return { tokens: [], confidence: 0, ended: true };

  const tokens: number[] = [];
  let sum = next.logProbability;
  while (next.token !== END) {
    tokens.push(next.token);
    if (giveUp(tokens)) break;
    const [following] = await decoder([next.token]);
    next = choose(following as Float32Array, suppressed);
    sum += next.logProbability;
  }
  return { tokens, confidence: Math.exp(sum / (tokens.length + 1)), ended: next.token === END };
}
