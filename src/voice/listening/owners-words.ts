import { wordsOf } from './words-of.ts';

const DIGITS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
/** Worth hearing even as the only word that is not hers. */
const URGENT = new Set('stop wait no not cancel quiet enough pause'.split(' '));
const BACKCHANNEL = /^(m+h*m*|a?h[ue]?m+|u+[hm]+|h+u+h*|a*(h+a*){1,3}|o+h+|uhuh|erm?|[ау]г[ау]|х?м+)$/;
/** Echo is heard imperfectly, so this share of her words is enough. */
const ECHO_SHARE = 0.6;

const comparable = (text: string): string[] => wordsOf(text).map((word) => DIGITS[Number(word)] ?? word);

/** A word that was cut off or misheard at its end still begins like the real one. */
const alike = (a: string, b: string): boolean =>
  a === b || (Math.min(a.length, b.length) >= 3 && (a.startsWith(b.slice(0, 4)) || b.startsWith(a.slice(0, 4))));

/** The heard words that are left once the longest run of hers, in her order, is taken out. */
function notHers(heard: string[], hers: string[]): string[] {
  let row: number[][] = Array.from({ length: hers.length + 1 }, () => []);
  heard.forEach((word, index) => {
    const next: number[][] = [[]];
    hers.forEach((own, column) => {
      const options = [row[column + 1] ?? [], next[column] ?? []];
      if (alike(word, own)) options.push([...(row[column] ?? []), index]);
      next.push(options.reduce((best, option) => (option.length > best.length ? option : best)));
    });
    row = next;
  });
  const matched = new Set(row.at(-1));
  return heard.filter((_, index) => !matched.has(index));
}

/**
 * What the owner said over a reply, given what she was saying meanwhile.
 * Empty when it is only her own voice coming back, or a listener's "mm-hm".
 */
export function ownersWords(transcript: string, herWords: string | undefined): string {
  if (herWords === undefined) return transcript;
  const heard = comparable(transcript);
  if (heard.every((word) => BACKCHANNEL.test(word))) return '';
  const rest = notHers(heard, comparable(herWords));
  if (heard.length - rest.length < heard.length * ECHO_SHARE) return transcript;
  if (!rest.some((word) => URGENT.has(word))) return '';
  // "No, on Tuesday" borrows her words to correct them; a "stop" in the middle of her sentence does not.
  return URGENT.has(heard[0] ?? '') ? transcript : rest.join(' ');
}
