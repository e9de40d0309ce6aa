import { wordsOf } from '../voice/listening/words-of.ts';

const YES = `yes|yeah|yep|yup|sure|ok|okay|alright|all right|approved?|confirm(?:ed)?|go ahead|go for it|do it|please do|of course|absolutely|definitely|you may|y|ja|sí|si|oui|так`;
const NO = `no|nope|nah|deny|denied|cancel(?: it| that)?|stop|dont(?: do (?:it|that))?|do not(?: do (?:it|that))?|never ?mind|not now|n|nein|non|ні`;
const POLITE = 'please|thanks|thank you|oh|um|uh|well|beckon';

const clearYes = new RegExp(`^(?:(?:${POLITE}) )*(?:${YES}) (?:(?:${YES}|${POLITE}) )*$`, 'u');
// A yes that is taken back in the same breath is a no.
const clearNo = new RegExp(`^(?:(?:${YES}|${NO}|${POLITE}|wait|actually) )*(?:${NO}) (?:(?:${POLITE}|wait) )*$`, 'u');

const MAX_WORDS = 10;

/** True for a clear yes, false for a clear no, and nothing when the words say anything more or else. */
export function yesOrNo(text: string): boolean | undefined {
  const words = wordsOf(text);
  if (words.length > MAX_WORDS) return undefined;
  const phrase = `${words.join(' ')} `;
  if (clearNo.test(phrase)) return false;
  return clearYes.test(phrase) && !text.includes('?') ? true : undefined;
}
