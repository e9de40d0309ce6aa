import { wordsOf } from './words-of.ts';

/** How Whisper spells her name. */
const NAME = /^(beck[aeio]ns?|bec[ck]?on|bekk?[eio]n|beckham|бекон)$/;
/** Real words that it takes her name for. They count only where a name would stand. */
const NEAR_NAME =
  /^((hey|hi|hello|ok|okay)\W+(bacon|beacon|back in|back on|becky|beck and)\b|(bacon|beacon|back in)[,.!])/i;

/** Whether these words are meant for her: her name is among the first three, or is the last. */
export function callsHer(text: string): boolean {
  const words = wordsOf(text);
  return [...words.slice(0, 3), ...words.slice(-1)].some((word) => NAME.test(word)) || NEAR_NAME.test(text);
}
