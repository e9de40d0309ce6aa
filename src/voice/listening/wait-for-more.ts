import type { Transcript } from '../../models/speech.ts';
import { wordsOf } from './words-of.ts';

/** English words that almost never end what someone has to say. */
const DANGLING = new Set('a an the and but or because if my your our their um uh er erm'.split(' '));
/** These end a question often enough ("What is it for?"), and a statement rarely. */
const DANGLING_IN_STATEMENTS = new Set('for to of with at from about into than'.split(' '));

/** No reply is ready sooner than this. It is for questions, which seldom go on; a lone "Well." often does. */
const PROMPT_MS = 352;
/** A clause can sound like a whole sentence, and people commonly breathe for 400 ms after one. */
const FINISHED_MS = 448;
const LIKELY_MS = 576;
const DOUBTFUL_MS = 672;
const UNFINISHED_MS = 1500;
/** Words that were barely understood are often half of a phrase, however they are punctuated. */
const UNDERSTOOD = 0.4;

/** How long a silence must last before the turn is over, from the words so far and from how finished they sound. */
export function waitForMore({ text, confidence }: Transcript, soundsFinished: number): number {
  const words = wordsOf(text);
  const last = words.at(-1) ?? '';
  const asks = /[?？]$/.test(text);
  if (DANGLING.has(last) || (DANGLING_IN_STATEMENTS.has(last) && !asks)) return UNFINISHED_MS;
  const trailsOff = /(\.\.\.|[…,\-–—])$/.test(text);
  // Whisper often leaves a lone word without a full stop.
  const readsFinished = !trailsOff && (/[.!?。！？]\W*$/.test(text) || words.length === 1);
  if (!readsFinished && soundsFinished < 0.5) return UNFINISHED_MS;
  if (trailsOff || soundsFinished < 0.25 || confidence < UNDERSTOOD) return DOUBTFUL_MS;
  if (!readsFinished || soundsFinished < 0.75) return LIKELY_MS;
  return asks ? PROMPT_MS : FINISHED_MS;
}
