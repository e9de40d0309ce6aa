import { hash } from 'node:crypto';
import { wordsOf } from '../../search/words-of.ts';

/** What only says who is speaking: "I live in York" and "The user lives in York" are one fact. */
const FRAMING = /\b(?:i(?:'m|'ve)?|my|(?:user|owner)(?:'s)?|the|an?(?= )|am|is|are|ha(?:ve|s)|do|does|that)\b/gi;
const NEGATION = /\b(?:not|no|never|cannot)\b|n['’]t\b/i;
/** Signs that change a meaning, as in a blood group or a price. */
const SIGN = /[\p{Sc}%+<>]|(?<!\w)-(?=\d)|(?<=\w)-(?!\w)/gu;

const unframed = (text: string): string =>
  text
    .replaceAll('’', "'")
    .replace(/n't\b/gi, ' not')
    .replace(/\b(?:called|named)\b/gi, 'name')
    .replace(/\bfavorite\b/gi, 'favourite')
    .replace(FRAMING, ' ');

const stemsOf = (text: string): string[] => wordsOf(unframed(text)).flatMap(({ terms }) => terms[0] ?? []);

/** "Loves" and "studies" as said of oneself. A stemmer would also make one name of Daniel and Danielle. */
const withoutS = (word: string): string =>
  word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ch|sh|ss|x|o)es$|(?<=[^s])s$/, '');

/** The same for two wordings of one fact. It errs on the side of telling them apart, since a match drops one. It is a hash, because an index takes only short texts. */
export const gistOf = (text: string): string =>
  hash(
    'sha256',
    [...wordsOf(unframed(text)).map((word) => withoutS(word.text)), ...(text.match(SIGN) ?? [])].join(' ') || text,
    'base64url',
  );

/** The share, from 0 to 1, of the telling words of `part` that `whole` holds too. */
export function shareIn(part: string, whole: string): number {
  const telling = wordsOf(unframed(part)).filter(({ common }) => !common);
  const held = new Set(stemsOf(whole));
  return telling.filter(({ terms }) => held.has(terms[0] ?? '')).length / (telling.length || 1);
}

export const isNegative = (text: string): boolean => NEGATION.test(text);

/** Whether `said` bears a fact out: it holds this share of its words, and every name and number in it. */
export function isGrounded(fact: string, said: string, share: number): boolean {
  const held = new Set(stemsOf(said));
  const particulars = fact.match(/(?<= )\p{Lu}\p{L}+|\d+/gu) ?? [];
  return shareIn(fact, said) >= share && stemsOf(particulars.join(' ')).every((stem) => held.has(stem));
}

/** The rules for plain wording know only English, so what is written with other letters is left to the model. */
export const looksForeign = (text: string): boolean => /[\p{L}--[a-zA-Z]]/v.test(text);

export const soundsLikeCorrection = (text: string): boolean =>
  /\b(?:actually|correction|instead|now|any ?more|no|not|sorry|wrong|meant?|new|moved|changed|switched|left|quit|stopped|sold|gave up|broke up|died)\b|n['’]t\b/i.test(
    text.replace(/\b(?:don['’]t|do not) forget\b/gi, ''),
  );
