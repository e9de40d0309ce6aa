import { wordsOf } from './words-of.ts';

/** English words that almost never end what someone has to say. */
const DANGLING = new Set('a an the and but or because if my your our their um uh er erm'.split(' '));
/** These end a question often enough ("What is it for?"), and a statement rarely. */
const DANGLING_IN_STATEMENTS = new Set('for to of with at from about into than'.split(' '));

/** No reply is ready sooner than this, so waiting less would only catch more people between two clauses. */
const FINISHED_MS = 300;
const LIKELY_MS = 450;
const DOUBTFUL_MS = 640;
const UNFINISHED_MS = 1500;

/** How long a silence must last before the turn is over, from the words so far and from how finished they sound. */
export function waitForMore(text: string, soundsFinished: number): number {
  const words = wordsOf(text);
  const last = words.at(-1) ?? '';
  if (DANGLING.has(last) || (DANGLING_IN_STATEMENTS.has(last) && !text.endsWith('?'))) return UNFINISHED_MS;
  const trailsOff = /(\.\.\.|[…,\-–—])$/.test(text);
  if (soundsFinished >= 0.5) return trailsOff ? DOUBTFUL_MS : FINISHED_MS;
  // Whisper often leaves a lone word without a full stop.
  const readsFinished = !trailsOff && (/[.!?。！？]\W*$/.test(text) || words.length === 1);
  if (!readsFinished) return UNFINISHED_MS;
  return soundsFinished >= 0.25 ? LIKELY_MS : DOUBTFUL_MS;
}
