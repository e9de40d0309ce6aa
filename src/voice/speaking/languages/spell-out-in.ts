import { anyOf, applyRules, EMAIL, END, pattern, type Rule, START } from '../rules.ts';
import type { Language } from './language.ts';
import { LANGUAGE_RULES } from './languages.ts';

const NUMBER = String.raw`\d+(?:\.\d{3})*(?:[.,]\d+)?`;
const SCALE = String.raw` (?:Mill?i\p{L}+|mil(?:lones|lón)?)`;
const CURRENCIES: Record<string, string> = {
  '€': 'EUR',
  $: 'USD',
  '£': 'GBP',
  EUR: 'EUR',
  USD: 'USD',
  CHF: 'CHF',
  MXN: 'MXN',
};
const CURRENCY = anyOf(Object.keys(CURRENCIES));
const CURRENCY_NAME = '(?:pesos|dólares|euros|Dollar|MXN|USD)';
const GROUPED = String.raw`[1-9]\d{0,2}(?:,\d{3})+`;
/** By the names that `Intl` knows. */
const UNITS: Record<string, string> = {
  km: 'kilometer',
  m: 'meter',
  cm: 'centimeter',
  mm: 'millimeter',
  kg: 'kilogram',
  g: 'gram',
  l: 'liter',
  ml: 'milliliter',
  h: 'hour',
  min: 'minute',
  sec: 'second',
  'km/h': 'kilometer-per-hour',
  '°C': 'celsius',
  '°F': 'fahrenheit',
  MB: 'megabyte',
  GB: 'gigabyte',
};

/** These languages group digits with full stops, but a model may write its decimals the English way. */
const amountOf = (written: string): number => Number(written.replace(/\.(?=\d{3}(?!\d))/g, '').replace(',', '.'));

/** Mexico, and many a model, write "1,500.00". Such a comma is dropped where it cannot be the decimal mark. */
const ENGLISH_GROUPS: Rule = [
  pattern`${START}(?:${GROUPED}(?:,\d{3}|\.\d+)|[1-9]\d{0,2},000|(?<=[$£] ?)${GROUPED}|${GROUPED}(?= ${CURRENCY_NAME}))${END}`,
  (number) => number.replaceAll(',', ''),
];

function rulesFor(code: string, { leading, trailing, beforeDate, words, signs, time, rules }: Language): Rule[] {
  const formats = new Map<string, Intl.NumberFormat>();
  function say(amount: number, options: Intl.NumberFormatOptions): string {
    const key = JSON.stringify(options);
    const format =
      formats.get(key) ?? new Intl.NumberFormat(code, { ...options, useGrouping: false, minimumFractionDigits: 0 });
    formats.set(key, format);
    return format.format(amount).replace(/\s/g, ' ');
  }

  function money(sign: string, written: string, scale?: string): string {
    const amount = amountOf(written);
    // "$" is the sign of many currencies, so no country is named.
    const named = (value: number): string =>
      say(value, { style: 'currency', currency: CURRENCIES[sign], currencyDisplay: 'name' }).replace(
        /US-| estadounidenses?/,
        '',
      );
    if (scale) return `${written}${scale}${/ll[oó]n/.test(scale) ? ' de' : ''}${named(2).slice(1)}`;
    const cents = Math.round(amount * 100) % 100;
    if (!cents) return named(amount);
    const change = `${cents} ${cents === 1 ? words.cent : words.cents}`;
    return amount < 1 ? change : `${named(Math.floor(amount))} ${words.and} ${change}`;
  }

  function date(match: string, year: string | undefined, month: string, day: string): string {
    const moment = new Date(Date.UTC(Number(year ?? 2000), Number(month) - 1, Number(day)));
    if (moment.getUTCMonth() !== Number(month) - 1) return match;
    return moment.toLocaleDateString(code, {
      day: 'numeric',
      month: 'long',
      year: year ? 'numeric' : undefined,
      timeZone: 'UTC',
    });
  }

  const abbreviation = (table: Record<string, string>, end: string): Rule => [
    pattern`(?<![\p{L}.])(${anyOf(Object.keys(table).flatMap((key) => [key, key.charAt(0).toUpperCase() + key.slice(1)])).replaceAll('\\.', '\\. ?')})${end}`,
    (match, short) => {
      const key = short.replaceAll(' ', '');
      return table[key] ?? table[key.charAt(0).toLowerCase() + key.slice(1)] ?? match;
    },
  ];

  const shortDate: Rule = [
    pattern`(?<=${beforeDate ?? '(?!)'} )(\d\d?)\.(\d\d?)(?:\.(\d\d)${END}|(?=\.(?!\d)))`,
    (all, day, month, year) => date(all, year && `20${year}`, month, day),
  ];

  return [
    [EMAIL, (all) => all.replace(/[.@]/g, (mark) => ` ${mark === '.' ? words.dot : words.at} `)],
    abbreviation(leading, String.raw`\.`),
    abbreviation(trailing, String.raw`(?:\.(?! ?$)|(?=\. ?$))`),
    [/\b(\d{4})-(\d\d)-(\d\d)\b/g, (all, year, month, day) => date(all, year, month, day)],
    [/\b(\d\d?)[./](\d\d?)(?:[./](\d{4})\b|\.(?= \p{Ll}))/gu, (all, day, month, year) => date(all, year, month, day)],
    shortDate,
    ENGLISH_GROUPS,
    [/(?<=\d),[-–](?!\d)/g, ''],
    [/º(?=[CF]\b)/g, '°'],
    [/−(?=\d)/g, '-'],
    [pattern`\$ ?(?=${NUMBER}(?:${SCALE})?(?: de)? ${CURRENCY_NAME})`, ''],
    [/(?<=\d) [-−] (?=\d+ ?=)/g, ` ${words.minus} `],
    [/(?:\+|(?<![\d.,:])0)\d[\d /-]{5,20}\d/g, (all) => all.replace(/[ /-]+/g, ',').replace(/\d/g, ' $&')],
    [pattern`(?<=\d) ?[-–] ?(?=\d)`, ` ${words.to} `],
    [
      /(?<![\d:])([01]?\d|2[0-4])(?::|\.(?=\d\d Uhr))([0-5]\d)(?![\d:])(?: h(?:oras)?\b)?/g,
      (_, hour, minute) => time(Number(hour), Number(minute)),
    ],
    [
      pattern`${START}(${NUMBER})(${SCALE})? ?(${CURRENCY})${END}`,
      (_, amount, scale, sign) => money(sign, amount, scale),
    ],
    [
      pattern`(?<!\p{L})(${CURRENCY}) ?(${NUMBER})(${SCALE})?${END}`,
      (_, sign, amount, scale) => money(sign, amount, scale),
    ],
    [
      pattern`${START}(${NUMBER}) ?(${anyOf(Object.keys(UNITS))})(?![\p{L}\d'²])`,
      (_, amount, unit) => say(amountOf(amount), { style: 'unit', unit: UNITS[unit], unitDisplay: 'long' }),
    ],
    [pattern`${START}(\d+)\.(\d\d?)${END}`, '$1,$2'],
    [pattern`[${Object.keys(signs).join('')}]`, (sign) => ` ${signs[sign]} `],
    [/ +/g, ' '],
    ...rules,
  ];
}

const RULES = new Map([...LANGUAGE_RULES].map(([code, language]) => [code, once(() => rulesFor(code, language))]));

/** Most servers never speak these languages, and should not compile their patterns at start. */
function once(make: () => Rule[]): () => Rule[] {
  let made: Rule[] | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** Rewrites amounts, times, dates, abbreviations and signs as they are said in a language other than English. */
export const spellOutIn = (language: string, text: string): string => applyRules(RULES.get(language)?.() ?? [], text);
