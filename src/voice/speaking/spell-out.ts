import { anyOf, applyRules, EMAIL, END, pattern, type Rule, START } from './rules.ts';
import { CURRENCIES, counted, UNITS } from './units.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const MONTH = `(?:${MONTHS.join('|')}|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)`;
const DAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const DAY = `(?:${DAYS.join('|')}|Mon|Tues?|Wed|Thu(?:rs)?|Fri|Sat|Sun)`;
const NUMBER = String.raw`\d+(?:,\d{3})*(?:\.\d+)?`;
const CURRENCY = anyOf(CURRENCIES.keys());
const SCALE = '(?: (?:thousand|[mb]illion|trillion)|[kKmMBT]|bn)';
const SCALES: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion', bn: 'billion', t: 'trillion' };
const FRACTIONS: Record<string, string> = { 2: 'half/halves', 3: 'third', 4: 'quarter', 5: 'fifth', 8: 'eighth' };
const PERIODS: Record<string, string> = { mo: 'month', yr: 'year', hr: 'hour', h: 'hour', wk: 'week', s: 'second' };
const ORDINAL_ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });

const ordinal = (day: string): string => `${Number(day)}${ORDINAL_ENDINGS[ordinals.select(Number(day))]}`;
const digitByDigit = (text: string): string => (text.match(/\d+/g) ?? []).map((run) => [...run].join(' ')).join(', ');
const inFull = (start: string): string => [...MONTHS, ...DAYS].find((name) => name.startsWith(start)) ?? start;
const scaled = (amount: string, scale: string): string => `${amount} ${SCALES[scale.toLowerCase()] ?? scale.trim()}`;
const pairOfDigits = (digits: string): string => digits.replace(/^0/, 'oh ');

function money(currency: string, amount: string, scale?: string): string {
  const [main = '', hundredth] = (CURRENCIES.get(currency) ?? '').split(',');
  if (scale) return counted(scaled(amount, scale), main);
  const [, whole = '', cents] = /^([\d,]+)\.(\d\d?)$/.exec(amount) ?? [];
  if (!cents || !hundredth) return counted(amount, main);
  const change = Number(cents.padEnd(2, '0'));
  if (!change) return counted(whole, main);
  const coins = counted(String(change), hundredth);
  return whole === '0' ? coins : `${counted(whole, main)} and ${coins}`;
}

function time(_: string, hour: string, minute?: string, half?: string): string {
  const suffix = half ? ` ${half.toUpperCase()}M` : '';
  if (minute && minute !== '00') return `${Number(hour)} ${pairOfDigits(minute)}${suffix}`;
  if (half) return `${Number(hour)}${suffix}`;
  return Number(hour) ? `${Number(hour)} ${Number(hour) > 12 ? 'hundred' : "o'clock"}` : 'midnight';
}

function year(digits: string): string {
  if (/^200/.test(digits)) return digits;
  return `${digits.slice(0, 2)} ${digits.endsWith('00') ? 'hundred' : pairOfDigits(digits.slice(2))}`;
}

function date(match: string, month: string, day: string, fullYear?: string): string {
  const name = MONTHS[Number(month) - 1];
  return name && Number(day) >= 1 && Number(day) <= 31
    ? `${name} ${ordinal(day)}${fullYear ? `, ${fullYear}` : ''}`
    : match;
}

const address = (text: string): string =>
  text.replace(/[.@_+-]/g, (mark) => ` ${{ '.': 'dot', '@': 'at', _: 'underscore', '+': 'plus', '-': 'dash' }[mark]} `);

const rangeOf = (name: string): Rule => [
  pattern`\b(${name}) ?[-–] ?(${name})\b`,
  (_, from, to) => `${inFull(from)} to ${inFull(to)}`,
];

const RULES: Rule[] = [
  [EMAIL, address],
  [
    /(?<=\w\w)\.(?=(?:com|org|net|io|ai|dev|app|gov|edu|co|uk|de|[jt]s|py|md|txt|pdf|json|csv|html|png|jpg)\b)/g,
    ' dot ',
  ],
  [/\b(\d{4})-(\d\d)-(\d\d)(T(?=\d)|\b)/g, (all, y, m, d, t) => date(all, m, d, y) + (t ? ' at ' : '')],
  [/\b(\d\d?)\/(\d\d?)\/(\d{4}|\d\d)\b/g, (all, a, b, y) => (Number(a) > 12 ? date(all, b, a, y) : date(all, a, b, y))],
  rangeOf(DAY),
  rangeOf(MONTH),
  [/\+\d{1,3}(?:[ .-]?\(?\d{1,5}\)?){2,6}/g, (all) => (all.length > 8 ? `plus ${digitByDigit(all)}` : all)],
  [
    /(?:\(\d{3}\) ?|\b(?:1-)?\d{3}[-.])\d{3}[-.]\d{4}\b|\b\d{3}-(?!\d\d00)\d{4}\b|\b0\d{2,4}(?:[ -]\d{3,6}){1,2}\b/g,
    digitByDigit,
  ],
  [
    pattern`${START}v?(\d+(?:\.\d+){2,})`,
    (all, parts) => (all === parts ? '' : 'version ') + parts.replaceAll('.', ' dot '),
  ],
  [pattern`(?<![\p{L}\d%°.)]|[\d%] )[-−](?=\p{Sc}?\.?\d)`, 'minus '],
  [pattern`(?<![\p{L}\d.])\.(?=\d)`, '0.'],
  [pattern`(\p{Sc})(${NUMBER})(${SCALE})? ?[-–] ?\1?(${NUMBER})`, '$2$3 to $1$4'],
  [/(?<=\d) - (?=\d+ ?=)/g, ' minus '],
  [/(?<=\d) \/ (?=\d)|(?<=\d)\/(?=\d+ ?=)/g, ' divided by '],
  [pattern`(?<![\p{L}\d-])(\d[\d:.,]{0,20}(?:%|°[CF]?| ?[apAP][mM])?)(?:[-–]| [-–] )(?=\d[\d:.,]*(?![\d-]))`, '$1 to '],
  [
    pattern`(?<!\p{L})(${CURRENCY}) ?(${NUMBER})(${SCALE})?${END}(?: (?:USD|dollars)\b)?`,
    (_, c, n, s) => money(c, n, s),
  ],
  [pattern`${START}(\d+),(\d\d) ?€`, '$1.$2 €'],
  [pattern`${START}(${NUMBER})(${SCALE})? ?(${CURRENCY})${END}`, (_, n, s, c) => money(c, n, s)],
  [
    /\b(\d\d?):(\d\d):(\d\d)(?:Z|\b)(?! ?[ap]m\b)/gi,
    (_, h, m, s) => `${h}:${m}${Number(s) ? ` and ${counted(String(Number(s)), 'second')}` : ''}`,
  ],
  [/(?<![\d:.])(\d\d?)(?:[:.]([0-5]\d)(?::\d\d)?)? ?([ap])\.?m\b/gi, time],
  [/(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?![\d:])/g, (all, hour, minute) => time(all, hour, minute)],
  [/(?<=\d):(?=\d)/g, ' to '],
  [pattern`\b(${MONTH}) ([0-2]?\d|3[01])(?:st|nd|rd|th)?${END}`, (_, m, d) => `${inFull(m)} ${ordinal(d)}`],
  [
    pattern`(?<![\w.,]|the )([0-2]?\d|3[01])(?:st|nd|rd|th)? (${MONTH})\b`,
    (_, d, m) => `the ${ordinal(d)} of ${inFull(m)}`,
  ],
  [/(\d?) ?([¼½¾⅓⅔⅛])/g, (_, whole, part) => `${whole} ${part.normalize('NFKC').replace('⁄', '/')}`],
  [/\b(?:24\/7|50\/50)\b/g, (all) => all.replace('/', ' ')],
  [
    /(?<![\d/])(\d+ )?([1-7])\/([23458])(?![\d/])/g,
    (all, whole, top, bottom) =>
      top < bottom
        ? `${whole ? `${whole}and ` : ''}${counted(top, FRACTIONS[bottom] ?? '').replace(/^1/, whole ? 'a' : '1')}`
        : all,
  ],
  [
    pattern`(?<=half|thirds?|quarters?|eighths?) (${anyOf(UNITS.keys())})\b`,
    (_, unit) => counted('', UNITS.get(unit) ?? ''),
  ],
  [/(?<=\b(?:on|due|until) )(\d\d?)\/(\d\d?)\b(?!\/| of\b)/gi, (all, month, day) => date(all, month, day)],
  [/(?<=\d)\/(?=\d)/g, ' out of '],
  [/\b(\d)['′] ?(\d\d?)["″]/g, '$1 foot $2'],
  [/\b(\d+) ?h ?(\d\d?) ?m(?:in)?\b/g, '$1 h $2 min'],
  [
    pattern`${START}(${NUMBER}) ?(${anyOf(UNITS.keys())})(?![\p{L}\d'’])`,
    (_, n, unit) => counted(n, UNITS.get(unit) ?? ''),
  ],
  [pattern`${START}(?!401k|[48]K)(${NUMBER})([kKMB]|bn)\b`, (_, n, scale) => scaled(n, scale)],
  [
    / ?\/ ?(mo|yr|hr|h|wk|s|month|year|hour|week|day|night|person|user|min|kg|lb)\b/g,
    (_, per) => ` per ${PERIODS[per] ?? per}`,
  ],
  [pattern`${START}(1[1-9]\d\d|20\d\d)(?=s\b|${END})`, year],
  [pattern`${START}(?:0\d+|\d{8,})${END}`, digitByDigit],
  [/(?<=\d) ?[x×*] ?(?=\d)|(?<=\d)[x×](?!\w)/g, ' times '],
  [/#(?=\d)/g, 'number '],
  [/(?<=\b[CF])#/g, ' sharp'],
  [/[~≈] ?(?=\d)/g, 'about '],
  [/(?:<=|≤) ?/g, ' at most '],
  [/(?:>=|≥) ?/g, ' at least '],
  [/ (?:[-=]>|→) /g, ' to '],
  [/< ?(?=\d)| < /g, ' less than '],
  [/> ?(?=\d)/g, ' more than '],
  [/(?<=\w)(?:\^2\b|²)/g, ' squared'],
  [/(?<=\w)(?:\^3\b|³)/g, ' cubed'],
  [/(?<=\w)\^(?=\w)/g, ' to the power of '],
  [/!=|≠/g, ' is not '],
  [/=+/g, ' equals '],
  [/\bw\/o\b/g, 'without'],
  [/\bw\/ /g, 'with '],
  [/\bvs\b/g, 'versus'],
  [
    /[&+@%÷±−π]/g,
    (sign) =>
      ` ${{ '&': 'and', '+': 'plus', '@': 'at', '%': 'percent', '÷': 'divided by', '±': 'plus or minus', '−': 'minus', π: 'pi' }[sign]} `,
  ],
];

/** Rewrites amounts, times, dates, addresses and signs as they are said in English. Every voice reads plain numbers. */
export function spellOut(text: string): string {
  return applyRules(RULES, text);
}
