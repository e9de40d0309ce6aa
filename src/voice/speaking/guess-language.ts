import { wordSet } from './piece.ts';

interface Signs {
  /** Common words, among them those that open a reply. */
  words: ReadonlySet<string>;
  spelling: RegExp;
}

const signs = (spelling: RegExp, words: string): Signs => ({ spelling, words: wordSet(words) });

/** In the order in which ties are settled. */
const SIGNS = new Map([
  [
    'en',
    signs(
      /^wh|^th[aeio][^ao]|ght|ly$|[a-z]'(?:s|t|m|ll|re|ve|d)$/,
      `the a i you it is are was and of to in on for with your my we they he she be have has do does can will would could
      should not no yes sure hello hi good great sorry thanks please here how if but so or at as an about just let me may
      one done well right got today from all am of course most some`,
    ),
  ],
  [
    'de',
    signs(
      /[äöß]|ü[^ei]|sch[^oe]|ung(?:en)?$|lich|[hk]eit|cht/,
      `der die das den dem des ein eine einen einem ich du sie er es wir ihr ist sind war bin bist hat habe hast haben und
      oder aber nicht kein keine zu zum zur mit von für auf im am um in an was wie wo wer dein deine dir dich mir mich kann
      wird ja nein hallo guten gut gern gerne danke bitte klar genau leider alles heute morgen uhr hier so noch auch bei`,
    ),
  ],
  [
    'es',
    signs(
      /[ñ¿¡áíóú]|ción/,
      `el la los las un una es son de del en y o que qué por para con no se te me tu su lo al a yo hay muy pero como este
      esta estoy tengo tienes puedo puedes hace hoy hola claro vale bueno buenos buenas bien gracias perfecto listo cuesta`,
    ),
  ],
  [
    'fr',
    signs(
      /[èêëîôûùœ]|^(?:[cjlndsm]|qu)'[aeiouhé]|eaux?$/,
      'le la les un une des de du en est sont et je tu il elle nous vous pas que pour avec dans ce votre oui non bonjour merci bien',
    ),
  ],
  [
    'it',
    signs(
      /[ìòè]|zione|^gli/,
      'il lo la le un una di del della che e non per con sono ho hai io ti questo oggi ciao certo grazie buongiorno bene',
    ),
  ],
  [
    'pt',
    signs(
      /[ãõ]|ção|[nl]h[ao]/,
      'o os a um uma de do da em que é e para com por eu você seu sua está hoje sim olá claro obrigado bom',
    ),
  ],
  [
    'nl',
    signs(
      /ij/,
      'de het een ik je jij u is zijn en van in op niet dat voor met heb kan ja nee hallo goed vandaag graag',
    ),
  ],
]);

/** A reply is not held up for more words than this. */
const MOST_WORDS = 6;
/** When more is already written, this much of it counts. */
const READ_CHARACTERS = 400;

function scoreOf(words: string[], language: string): number {
  const { words: known, spelling } = SIGNS.get(language) as Signs;
  // A name may be spelled in any language, so spelling counts for less than a common word.
  return words.reduce((sum, word) => sum + (known.has(word) ? 2 : Number(spelling.test(word))), 0);
}

/** For a language that has no signs here: English only if all of it could be, and two words in five are common in it. */
function englishOr(language: string, words: string[], mayWait: boolean): string | undefined {
  if (words.some((word) => /[^a-z']/.test(word))) return language;
  if (mayWait) return undefined;
  return scoreOf(words, 'en') >= Math.max(1, words.length * 0.8) ? 'en' : language;
}

/**
 * The language of a reply, from how it begins, or nothing while that is unclear and `more` is to come. With `auto` it may
 * be any that has signs here. With a named language it is that one or English, which small models fall back on.
 */
export function guessLanguage(text: string, setting: string, more: boolean): string | undefined {
  if (setting === 'en') return setting;
  const start = text.slice(0, READ_CHARACTERS).toLowerCase().replaceAll('’', "'");
  // The last word may be only half written.
  const words = start.match(more ? /[\p{L}'¿¡]+(?=[^\p{L}'¿¡])/gu : /[\p{L}'¿¡]+/gu) ?? [];
  const mayWait = more && words.length < MOST_WORDS && text.length < READ_CHARACTERS;
  const expected = setting === 'auto' ? 'en' : setting;
  if (!SIGNS.has(expected)) return englishOr(expected, words, mayWait);
  const [best, second] = [...(setting === 'auto' ? SIGNS.keys() : [expected, 'en'])]
    .map((language) => ({ language, score: scoreOf(words, language) }))
    .sort((a, b) => b.score - a.score);
  if (!best || !second) return expected;
  const isClear = best.score - second.score >= (best.language === expected ? 1 : 2);
  if (!isClear && mayWait) return undefined;
  return best.score > 1 ? best.language : expected;
}
