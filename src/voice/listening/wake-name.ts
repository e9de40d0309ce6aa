import { wordsOf } from './words-of.ts';

/** How Whisper spells her name. */
const NAME = /^(beck[aeio]ns?|bec[ck]?on|bekk?[eio]n|beckham|бекон)$/;
/** Real words that it takes her name for. They count only where a name would stand. */
const NEAR = '(bacon|beacon|back [io]n|becky|beck and)';
/** A request can begin with these, and "back in the day" or "bacon and eggs" cannot go on with them. */
const REQUEST = `what|when|where|who|why|how|which|can|could|would|will|do|does|did|is|are|I|please|tell|turn|set|remind
  |remember|forget|read|send|search|find|look|check|give|show|let|stop|yes|no`.replace(/\s/g, '');
const ADDRESSED = [
  `^([hp]ey|pay|hi|hello|ok|okay|good (morning|afternoon|evening|night))\\W+${NEAR}\\b`,
  `^${NEAR}([,.!]| (${REQUEST})\\b)`,
  `[,.?!] ${NEAR}\\W*$`,
].map((pattern) => new RegExp(pattern, 'i'));

/** Whether these words are meant for her: her name is among the first three, or is the last. */
export function callsHer(text: string): boolean {
  const words = wordsOf(text);
  return (
    [...words.slice(0, 3), ...words.slice(-1)].some((word) => NAME.test(word)) ||
    ADDRESSED.some((form) => form.test(text))
  );
}
