import { readFullStop } from './languages/read-full-stop.ts';
import { Break, hasWords, type Piece, wordSet } from './piece.ts';
import { mayAbbreviate, readAbbreviation } from './read-abbreviation.ts';

const ADDRESS = /^(?:[a-z][a-z\d+]{1,12}:\/\/|www\.|mailto:|data:\w+\/|(?:[\w-]+\.)+[a-z]{2,6}\/\w)/i;
const POINTS_AT = wordSet('at to visit see open try check use from on via is out');
const EMOTICON = /^(?:[:;=]['-]?[()DPpOo3/|]|<3|\^_*\^|[xX]D|[>T-][_.][<T-]|:[a-z_]+:)[.,!]?$/;
/** Longer than any word: a key, a hash or a blob. */
const GIBBERISH = /^[!-~]{64}/;
const MONTH = /^(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?$/;
const DASH = /^[-–]$/;
/** What a dash joins to another of its kind, besides numbers. */
const RANGE_END = /^(?:[AaPp][Mm]|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)$/;
/** In other languages, a word this short before a full stop may be an abbreviation or an ordinal. */
const SHORT_WORD = 5;
const CLOSER = /[\p{P}`~|>\p{Extended_Pictographic}\p{Emoji_Modifier}]|\u200d|\ufe0f/u;

/** Splits a written word into the marks before it, the word, and the marks after it. */
function takeApart(word: string): [string, string, string] {
  const start = /^[\p{Ps}\p{Pi}"'*_`~<]*/u.exec(word)?.[0] ?? '';
  const characters = [...word.slice(start.length)];
  const end = characters.findLastIndex((character) => /[%#&]/.test(character) || !CLOSER.test(character)) + 1;
  return [start, characters.slice(0, end).join(''), characters.slice(end).join('')];
}

function breakAt(marks: string): Break {
  if (/[!?。！？؟।]|(?<!\.)\.(?!\.)/.test(marks)) return Break.sentence;
  return /[,;:…—–，、；：،|]|\.\.|^--?$/.test(marks) ? Break.clause : Break.word;
}

/** Only the first character of `next` is sure to be written. */
const joinsRange = (previous: string, next: string): boolean =>
  RANGE_END.test(previous) ? /^[\dMTWFS]/.test(next) : /\d/.test(previous) && /^\d/.test(next);

/** Whether reading `word` takes the whole of the next word, and not only its first character. */
export function needsNextWord(word: string, language: string): boolean {
  const [, core, end] = takeApart(word);
  return end.startsWith('.') && (language === 'en' ? mayAbbreviate(core) : core.length <= SHORT_WORD);
}

/** Reads one run of characters between spaces. `previous` and `next` are its neighbours, or empty. */
export function readWord(word: string, previous: string, next: string, language: string): Omit<Piece, 'written'> {
  if (EMOTICON.test(word)) return { said: '', after: Break.none };
  const [start, core, end] = takeApart(word);
  const after = breakAt(end);
  if (ADDRESS.test(core) || GIBBERISH.test(core)) {
    const name = language === 'en' && ADDRESS.test(core) && POINTS_AT.has(previous.toLowerCase()) ? 'the link' : '';
    return { said: name + end.replace(/[^.,!?;:]/g, ''), after };
  }
  const stops = /^\.(?!\.)/.test(end);
  if (stops && language !== 'en') {
    return { said: word, after: /[,;:]/.test(end) ? Break.clause : readFullStop(language, core, previous, next) };
  }
  const abbreviation = stops ? readAbbreviation(core, previous, next) : undefined;
  if (abbreviation) {
    const rest = end.slice(1);
    const said = start + abbreviation.said;
    if (breakAt(rest) !== Break.word) return { said: said + rest, after: breakAt(rest) };
    return abbreviation.endsSentence ? { said: said + end, after } : { said: said + rest, after: Break.none };
  }
  const beforeNumber = /^\d/.test(next);
  const insideDate = beforeNumber && end === ',' && MONTH.test(previous) && /^\d/.test(core);
  const insideRange = DASH.test(word) ? joinsRange(previous, next) : DASH.test(next) && RANGE_END.test(word);
  const insidePrice = /\d,[-–]$/.test(word);
  const besideNumber = beforeNumber || /\d|^\p{Sc}$|^(sq|fl|°[CF]?)$/u.test(core);
  const glued = insideDate || insideRange || insidePrice || (after === Break.word && (besideNumber || !hasWords(core)));
  return { said: word, after: glued ? Break.none : after };
}
