import { Break } from '../piece.ts';
import { LANGUAGE_RULES } from './languages.ts';

/** The parts of "z. B." are words of their own. */
function isIn(table: Record<string, string>, word: string, previous: string, next: string): boolean {
  const spellings = [word, previous + word, `${word}.${next}`].map((text) => text.toLowerCase());
  return Object.keys(table).some((key) => spellings.includes(key.toLowerCase()));
}

/** What the full stop after `word` is, in a language other than English. `previous` and `next` are its neighbours, or empty. */
export function readFullStop(language: string, word: string, previous: string, next: string): Break {
  const { leading = {}, trailing = {}, isOrdinal } = LANGUAGE_RULES.get(language) ?? {};
  if (next === '') return Break.sentence;
  if (isIn(leading, word, previous, next) || /^\p{Lu}$/u.test(word)) return Break.none;
  if (isIn(trailing, word, previous, '')) return /^[\p{Lu}¿¡]/u.test(next) ? Break.sentence : Break.none;
  if (isIn(trailing, word, '', next)) return Break.none;
  const isNumber = /^\d\d?(?:\.\d\d?)?$/.test(word);
  return isNumber && (/^\p{Ll}/u.test(next) || isOrdinal?.(previous, next)) ? Break.none : Break.sentence;
}
