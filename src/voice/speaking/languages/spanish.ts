import { pattern, START } from '../rules.ts';
import type { Language } from './language.ts';

const ORDINALS = 'primer segund tercer cuart quint sext séptim octav noven décim'.split(' ');
/** Words after which a number stands alone, and is not counting them. */
const NO_NOUN = /^(?:de|del|y|o|a|al|en|con|por|para|es|son|que|más|menos|igual)$/;
/** After these a number names something, and counts nothing. */
const LABEL = String.raw`(?<!\p{L})(?:[Ee]l|[Ll]a|del|[Nn]úmero|[Oo]pción|[Pp]aso|[Pp]ágina|[Cc]apítulo|[Ll]ínea|día)`;

const isFeminine = (noun: string): boolean =>
  /(?:as?|ión|iones|dad|dades)$|^(?:vez|veces|(?:noche|clase|parte|calle|tarde|foto)s?)$/.test(noun) &&
  !/^(?:día|mapa|tema|idioma|problema|sistema|programa)s?$|^(?:mill[oó]n|avi[oó]n|cami[oó]n)/.test(noun);

/** Before a noun, a number that ends in one agrees with it: un euro, veintiuna horas. */
function endingInOne(match: string, tens: string, noun: string): string {
  if (NO_NOUN.test(noun) || tens === '1') return match;
  if (tens === '2') return isFeminine(noun) ? 'veintiuna ' : 'veintiún ';
  return `${tens && `${tens}0 y `}${isFeminine(noun) ? 'una' : 'un'} `;
}

export const SPANISH: Language = {
  leading: {
    Sr: 'señor',
    Sra: 'señora',
    Srta: 'señorita',
    Dr: 'doctor',
    Dra: 'doctora',
    Prof: 'profesor',
    'p.ej': 'por ejemplo',
    aprox: 'aproximadamente',
    núm: 'número',
    pág: 'página',
    tel: 'teléfono',
    Av: 'avenida',
    Avda: 'avenida',
  },
  trailing: {
    etc: 'etcétera',
    Ud: 'usted',
    Uds: 'ustedes',
    'EE.UU': 'Estados Unidos',
    'a.m': 'a eme',
    'p.m': 'pe eme',
  },
  words: { and: 'con', to: 'a', dot: 'punto', at: 'arroba', minus: 'menos', cent: 'céntimo', cents: 'céntimos' },
  signs: { '&': 'y', '+': 'más', '=': 'igual a', '%': 'por ciento', '×': 'por', '°': 'grados' },
  time: (hour, minute) => `${hour === 1 ? 'una' : hour} ${minute ? `y ${minute}` : 'en punto'}`,
  rules: [
    [/\b[Nn]\.?º/g, 'número'],
    [
      /\b(\d+)\.?([ºª]|er\b)/g,
      (_, number, mark) => ORDINALS[Number(number) - 1]?.concat({ º: 'o', ª: 'a' }[mark] ?? '') ?? number,
    ],
    // eSpeak drops the sign in Spanish.
    [/(?<![\p{L}\d])-(?=\d)/gu, 'menos '],
    [/(?<=\d) ?(k?)m²/g, (_, kilo) => (kilo ? ' kilómetros cuadrados' : ' metros cuadrados')],
    [/(?<=\d) 1\/2(?![\d/])/g, ' y medio'],
    [/(?<![\d/])1\/2(?![\d/])(?= ?(\p{L}*))/gu, (_, noun) => (isFeminine(noun) ? 'media' : 'medio')],
    [/(?<![\d/])([13])\/4(?![\d/])/g, (_, top) => (top === '1' ? 'un cuarto' : '3 cuartos')],
    [pattern`${START}(?<!${LABEL} )(\d?)1 (?=(\p{Ll}+))`, endingInOne],
  ],
};
