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
  /^(?!(?:Name|Kunde|Junge|Kollege|Ende|Auge|Käse|Kaffee|Tee|Gebäude|Wochenende|Code|.*byte)$)(?:Person|Nacht|Mail|Datei|Antwort|E|.*(?:e|ung|heit|keit|ion|richt))$/;
/** After these a number names something, and counts nothing. */
const LABEL = '(?:Nummer|Schritt|Platz|Gleis|Seite|Kapitel|Option|Punkt|Teil)';
const DAYS = 'Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag'.split(' ');
const DAY = `(?:${DAYS.flatMap((day) => [day, day.slice(0, 2)]).join('|')})`;

const dayNamed = (start: string): string => DAYS.find((day) => day.startsWith(start)) ?? start;

/** "eine Stunde", and in the dative "in einer Stunde". The time of day is always "ein Uhr". */
function one(_: string, preposition: string | undefined, noun: string): string {
  const isDative = preposition && noun !== 'Uhr';
  const [feminine, other] = isDative ? ['einer', 'einem'] : ['eine', 'ein'];
  return `${preposition ?? ''}${FEMININE.test(noun) ? feminine : other} `;
}

/** After "der", "die" and "das" it ends in -e, with no article in -er, and otherwise in -en. */
function ordinal(number: number, article = ''): string {
  const last = ONES[(number % 10) - 1];
  const stem = ORDINALS[number] ?? `${last ? `${last}und` : ''}${TENS[Math.floor(number / 10) - 2]}s`;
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
  beforeDate: String.raw`(?<!\p{L})(?:[Aa]m|[Vv]om|zum|de[mnr])`,
  words: { and: '', to: 'bis', dot: 'Punkt', at: 'ät', minus: 'minus', cent: 'Cent', cents: 'Cent' },
  signs: { '&': 'und', '+': 'plus', '=': 'gleich', '%': 'Prozent', '×': 'mal', '§': 'Paragraf', '°': 'Grad' },
  time: (hour, minute) => `${hour} Uhr${minute ? ` ${minute}` : ''}`,
  rules: [
    [/(?<=Uhr(?: \d+)?) Uhr\b/g, ''],
    [pattern`(?<!\p{L})(${ARTICLE} )(\d\d?)\.(?= \p{L})`, (_, article, number) => ordinal(Number(number), article)],
    [pattern`${START}(bis )?(\d\d?)\.(?= ${MONTH})`, (_, until, number) => ordinal(Number(number), until)],
    [pattern`\b(${DAY}) ?[-–] ?(${DAY})(?!\p{L})`, (_, from, to) => `${dayNamed(from)} bis ${dayNamed(to)}`],
    [/(?<=\d) ?(k?)m²/g, (_, kilo) => (kilo ? ' Quadratkilometer' : ' Quadratmeter')],
    [/(?<=\d) ?kWh\b/g, ' Kilowattstunden'],
    [/(?<![\d/])1\/2(?![\d/])/g, 'einhalb'],
    [/(?<![\d/])([13])\/4(?![\d/])/g, '$1 Viertel'],
    [
      pattern`(?<=(?:${MONTH}|Jahre?|[Ss]eit|[Vv]on|bis|[Uu]m|[Aa]b) )(1[1-9])(\d\d)${END}(?! \p{Lu})`,
      (_, century, year) => `${century} hundert ${Number(year) || ''}`,
    ],
    [pattern`${START}([Ii]n |[Nn]ach |[Vv]o[nr] |[Ss]eit |[Mm]it |[Bb]ei )?(?<!${LABEL} )1 (?=(\p{Lu}\p{L}*))`, one],
  ],
};
