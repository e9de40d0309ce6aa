import { stemmer } from 'stemmer';
import { COMMON_WORDS } from './common-words.ts';

export interface Word {
  /** Whole, but without case or accents. */
  text: string;
  /** Its stem and, for a long word, its beginning, by which other forms of it are found in any language. */
  terms: string[];
  common: boolean;
}

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const TOKEN = new RegExp(
  String.raw`([${LETTER}&&[${UNSPACED}]]+)|[${LETTER}--[${UNSPACED}]]{1,64}(?:(?<=[a-z])(?:\+\+|#))?|\p{Extended_Pictographic}`,
  'gv',
);
/** Accents, Hebrew and Arabic vowel signs, soft hyphens and emoji selectors. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u0640|\u00ad|\ufe0f/g;
const APOSTROPHE = /(?<=\p{L})['’ʼ](?:s\b|(?=(?:t|m|d|re|ve|ll)\b|\p{sc=Cyrillic}))/gu;
const PLAIN: Record<string, string> = { ß: 'ss', ı: 'i', ł: 'l', ø: 'o', đ: 'd', æ: 'ae', œ: 'oe', ς: 'σ' };
const CYRILLIC_ENDING = /(?<=.{3})(?:[аяиыі]ми|[ое]го|[ое]му|[ое]ві|[аяиыі][мх]|[оеі][мв]|[аеиоуыэюяієь]{1,2})$/;
const ARABIC_ARTICLE = /^(?:[وبفك]?ال|لل)(?=.{2})/;
const BEGINNING = 5;

const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .normalize('NFC')
    .replace(APOSTROPHE, '')
    .replace(/[ßıłøđæœς]/g, (letter) => PLAIN[letter] ?? letter);

const COMMON = new Set(fold(COMMON_WORDS).split(/\s+/));

function termsOf(word: string): string[] {
  if (/\d/.test(word)) return [word];
  const stem = /^[a-z]+$/.test(word) ? stemmer(word) : word.replace(CYRILLIC_ENDING, '').replace(ARABIC_ARTICLE, '');
  return stem.length > BEGINNING ? [stem, [...stem].slice(0, BEGINNING).join('')] : [stem];
}

/** Where spaces do not mark words, each pair of neighbours counts as one, and so does each Chinese character. */
function pairsOf(run: string): Word[] {
  const letters = [...run];
  return letters.flatMap((letter, at) => {
    const pair = letter + (letters[at + 1] ?? '');
    const terms = new Set(pair !== letter || at === 0 ? [pair] : []);
    if (/\p{sc=Han}/u.test(letter)) terms.add(letter);
    return [...terms].map((term) => ({ text: term, terms: [term], common: /^\p{sc=Hiragana}+$/u.test(term) }));
  });
}

/** The words of a text in any script, without case, accents or endings. A term holds no space or quotation mark. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const [token, unspaced] of fold(text).matchAll(TOKEN)) {
    if (unspaced) for (const pair of pairsOf(unspaced)) words.push(pair);
    else
      words.push(
        COMMON.has(token)
          ? { text: token, terms: [token], common: true }
          : { text: token, terms: termsOf(token), common: false },
      );
  }
  return words;
}

/** Every term of a text, repeats included. */
export const termsIn = (text: string): string[] => wordsOf(text).flatMap(({ terms }) => terms);
