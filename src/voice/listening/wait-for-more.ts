import { MAX_WAIT_MS, MIN_WAIT_MS } from './turn-taking.ts';
import { wordsOf } from './words-of.ts';

/** English words that almost never end what someone has to say. */
const DANGLING = new Set('a an the and but or because if my your our their um uh er erm'.split(' '));
/** These end a question often enough ("What is it for?"), and a statement rarely. */
const DANGLING_IN_STATEMENTS = new Set('for to of with at from about into than'.split(' '));

const DOUBTFUL_WAIT_MS = 800;

/** How long a silence must last before the turn is over, from the words so far and from how finished they sound. */
export function waitForMore(text: string, soundsFinished: number): number {
  const last = wordsOf(text).at(-1) ?? '';
  if (DANGLING.has(last) || (DANGLING_IN_STATEMENTS.has(last) && !text.endsWith('?'))) return MAX_WAIT_MS;
  const trailsOff = /(\.\.\.|[…,\-–—])$/.test(text);
  if (soundsFinished >= 0.5) return trailsOff ? DOUBTFUL_WAIT_MS : MIN_WAIT_MS;
  return trailsOff ? MAX_WAIT_MS : DOUBTFUL_WAIT_MS;
}
