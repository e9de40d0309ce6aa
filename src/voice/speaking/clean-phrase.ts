import { spellOutIn } from './languages/spell-out-in.ts';
import { hasWords } from './piece.ts';
import { spellOut } from './spell-out.ts';

const EMOJI =
  /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u{e0020}-\u{e007f}]|\u200d|\ufe0f|\u20e3/gu;
const TAG =
  /<\/?(?:a|b|i|u|p|br|hr|em|strong|code|span|div|sub|sup|ul|ol|li)\/?>|&(?:nbsp|quot|lt|gt);|\\(?:[a-z]+(?=\{)|[()[\]])/g;

/** Turns the words of a phrase into what a voice is given: no markup, emoji or symbols. Empty if nothing is left. */
export function cleanPhrase(text: string, language: string): string {
  const english = language === 'en';
  const plain = text
    .replace(EMOJI, ' ')
    .replace(TAG, ' ')
    .replaceAll('&amp;', '&')
    .replace(/\*\*+|__|~~|`/g, '')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ');
  const cleaned = (english ? spellOut(plain) : spellOutIn(language, plain))
    .replace(/ [-–] |--+|[—–|()]/g, ', ')
    .replace(/[*"“”„«»]/g, '')
    .replace(english ? /[\p{S}\p{C}_#/\\[\]{}•]/gu : /[\p{C}_#\\[\]{}•<>^~]/gu, ' ')
    .replace(/\.{2,}/g, '…')
    .replace(/ +/g, ' ')
    // Of the marks that end up side by side, the strongest stays.
    .replace(/ ?[.,;:!?…](?: ?[.,;:!?…])*/g, (marks) => [...'?!.…;:,'].find((mark) => marks.includes(mark)) ?? '')
    .replace(/^(?:[ .,;:!?…]|-(?!\d))+/, '')
    .trim();
  return hasWords(cleaned) ? cleaned : '';
}
