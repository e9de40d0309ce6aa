import { wordSet } from './piece.ts';

/** These lead up to what follows, so they never end a sentence. */
const LEADING = new Map(
  Object.entries({
    dr: 'Doctor',
    mr: 'Mister',
    mrs: 'Missus',
    ms: 'Miz',
    mx: 'Mix',
    prof: 'Professor',
    rev: 'Reverend',
    st: 'Saint',
    mt: 'Mount',
    gen: 'General',
    col: 'Colonel',
    capt: 'Captain',
    lt: 'Lieutenant',
    sgt: 'Sergeant',
    sen: 'Senator',
    rep: 'Representative',
    gov: 'Governor',
    pres: 'President',
    'e.g': 'for example',
    'i.e': 'that is',
    vs: 'versus',
    approx: 'approximately',
    cf: 'compare',
    incl: 'including',
    excl: 'excluding',
    esp: 'especially',
    sq: 'sq',
    fl: 'fl',
  }),
);
const ALSO_WORDS = wordSet('ms gen col rep rev sen gov st mt sat sun wed mar');

/** Abbreviations only when a number follows. */
const NUMBERING = new Map(
  Object.entries({
    no: 'number',
    nos: 'numbers',
    fig: 'figure',
    vol: 'volume',
    ch: 'chapter',
    p: 'page',
    pp: 'pages',
    sec: 'section',
    ext: 'extension',
    apt: 'apartment',
    ste: 'suite',
    est: 'established',
    ca: 'circa',
    tel: 'telephone',
    art: 'article',
  }),
);

/** Their full stop may also be the sentence's. */
const TRAILING = new Map(
  Object.entries({
    etc: 'et cetera',
    inc: 'Incorporated',
    ltd: 'Limited',
    corp: 'Corporation',
    co: 'Company',
    jr: 'Junior',
    sr: 'Senior',
    ave: 'Avenue',
    blvd: 'Boulevard',
    rd: 'Road',
    dept: 'department',
    al: 'al',
    'ph.d': 'PhD',
    jan: 'January',
    feb: 'February',
    mar: 'March',
    apr: 'April',
    jun: 'June',
    jul: 'July',
    aug: 'August',
    sep: 'September',
    sept: 'September',
    oct: 'October',
    nov: 'November',
    dec: 'December',
    mon: 'Monday',
    tue: 'Tuesday',
    tues: 'Tuesday',
    wed: 'Wednesday',
    thu: 'Thursday',
    thurs: 'Thursday',
    fri: 'Friday',
    sat: 'Saturday',
    sun: 'Sunday',
  }),
);
const ALSO_NAMES = wordSet('jan mar sat sun al');
const STREETS = new Map(Object.entries({ st: 'Street', dr: 'Drive' }));
const UNITS = wordSet('oz lb lbs ft yd mi min mins sec secs hr hrs tsp tbsp gal qt pt');

const SENTENCE_OPENERS = wordSet(`
  A After Also An And Anything Are As At Because Before But Can Could Did Do Does Done Don For He Her Here His How However
  I If In Is It Its Just Let My No Now On Our Please See Shall She Should So Sorry Thank Thanks That The Their Then There
  These They This Those Want Was We What When Where Which Who Why Will With Would Yes You Your`);

export interface Abbreviation {
  said: string;
  /** Whether a full stop after it ends the sentence. */
  endsSentence: boolean;
}

/**
 * Reads `word`, which was followed by a full stop, as an abbreviation or an initial.
 * `previous` is the word before it in the sentence, and `next` the word after it on the line; either may be empty.
 */
export function readAbbreviation(word: string, previous: string, next: string): Abbreviation | undefined {
  const key = word.toLowerCase();
  const endsSentence = next === '' || SENTENCE_OPENERS.has(next);
  const beforeNumber = /^\d/.test(next);
  if (UNITS.has(key) && /\d$|^(sq|fl)\.?$/.test(previous)) return { said: word, endsSentence: !/^[a-z\d]/.test(next) };
  if (ALSO_WORDS.has(key) && !/^[A-Z][a-z]/.test(word)) return undefined;
  const street = STREETS.get(key);
  const afterName = /^([A-Z][a-z]+|\d+(st|nd|rd|th))$/.test(previous);
  if (street && afterName && (endsSentence || !/^[A-Z]/.test(next))) return { said: street, endsSentence };
  const leading = LEADING.get(key) ?? (beforeNumber ? NUMBERING.get(key) : undefined);
  if (leading) return { said: leading, endsSentence: false };
  if (ALSO_NAMES.has(key) && !/^[a-z\d]/.test(next) && !/^(\d+(st|nd|rd|th)?|et)$/.test(previous)) return undefined;
  const trailing = TRAILING.get(key);
  if (trailing) return { said: trailing, endsSentence };
  if (/^([\d:]*[ap]\.m)$/.test(key))
    return { said: word.replace(/.\..$/, key.includes('a') ? 'AM' : 'PM'), endsSentence };
  if (/^([a-z]\.)+[a-z]$/.test(key)) return { said: word.toUpperCase().replaceAll('.', '-'), endsSentence };
  if (/^\p{Lu}$/u.test(word)) return { said: word, endsSentence };
  return undefined;
}

/** True when `word` and a full stop might be an abbreviation, which only the next word can settle. */
export const mayAbbreviate = (word: string): boolean => readAbbreviation(word, '1', '1') !== undefined;
