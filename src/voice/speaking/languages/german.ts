import { END, pattern, START } from '../rules.ts';
import type { Language } from './language.ts';

const MONTH = '(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)';
const ARTICLE = '(?:[Dd](?:e[rnms]|ie|as)|[AaIi]m|[Vv]om|[Zz]u[mr]|[Bb]eim|[Ss]einen?|[Ii]hren?|[MmDd]einen?)';
const ORDINALS =
  `null ers zwei drit vier fünf sechs sieb ach neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn
  achtzehn neunzehn`.split(/\s+/);
const ONES = 'ein zwei drei vier fünf sechs sieben acht neun'.split(' ');
const TENS = 'zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig'.split(' ');
const FEMININE =
  /^(?:Stunde|Minute|Sekunde|Woche|Meile|Tonne|Tasse|Million|Milliarde|Person|.*(?:ung|heit|keit|ion|richt)$|E$)/;

/** After "der", "die" and "das" it ends in -e, with no article in -er, and otherwise in -en. */
function ordinal(number: number, article = ''): string {
  const one = ONES[(number % 10) - 1];
  const stem = ORDINALS[number] ?? `${one ? `${one}und` : ''}${TENS[Math.floor(number / 10) - 2]}s`;
  return `${article}${stem}te${article ? (/^d(?:er|ie|as) /i.test(article) ? '' : 'n') : 'r'}`;
}

export const GERMAN: Language = {
  leading: {
    'z.B': 'zum Beispiel',
    'd.h': 'das heißt',
    'u.a': 'unter anderem',
    'z.T': 'zum Teil',
    bzw: 'beziehungsweise',
    ca: 'circa',
    evtl: 'eventuell',
    ggf: 'gegebenenfalls',
    inkl: 'inklusive',
    zzgl: 'zuzüglich',
    vgl: 'vergleiche',
    Dr: 'Doktor',
    Prof: 'Professor',
    Hr: 'Herr',
    Nr: 'Nummer',
    Tel: 'Telefon',
    St: 'Sankt',
    Mio: 'Millionen',
    Mrd: 'Milliarden',
  },
  trailing: {
    usw: 'und so weiter',
    etc: 'et cetera',
    Str: 'Straße',
    MwSt: 'Mehrwertsteuer',
    Std: 'h',
    Min: 'min',
    Sek: 'sec',
  },
  isOrdinal: (previous, next) =>
    pattern`^${MONTH}$`.test(next) || (next !== '' && pattern`^${ARTICLE}$`.test(previous)),
  words: { and: '', to: 'bis', dot: 'Punkt', at: 'ät', cent: 'Cent', cents: 'Cent' },
  signs: { '&': 'und', '+': 'plus', '=': 'gleich', '%': 'Prozent', '×': 'mal', '§': 'Paragraf', '°': 'Grad' },
  time: (hour, minute) => `${hour} Uhr${minute ? ` ${minute}` : ''}`,
  rules: [
    [/(?<=Uhr(?: \d+)?) Uhr\b/g, ''],
    [pattern`(?<!\p{L})(${ARTICLE} )(\d\d?)\.(?= \p{L})`, (_, article, number) => ordinal(Number(number), article)],
    [pattern`${START}(\d\d?)\.(?= ${MONTH})`, (_, number) => ordinal(Number(number))],
    [
      pattern`(?<=(?:${MONTH}|Jahre?|[Ss]eit|[Vv]on|bis|[Uu]m|[Aa]b) )(1[1-9])(\d\d)${END}(?! \p{Lu})`,
      (_, century, year) => `${century} hundert ${Number(year) || ''}`,
    ],
    [pattern`${START}1 (?=(\p{Lu}\p{L}*))`, (_, noun) => (FEMININE.test(noun) ? 'eine ' : 'ein ')],
  ],
};
