import type { Rule } from '../rules.ts';

/** How a language other than English is read aloud. The voice says plain numbers by itself. */
export interface Language {
  /** Abbreviations, without their last full stop, that lead up to what follows and so never end a sentence… */
  leading: Record<string, string>;
  /** …and those whose full stop may also be the sentence's. */
  trailing: Record<string, string>;
  /** Whether a number and a full stop, between these words, is an ordinal. */
  isOrdinal?(previous: string, next: string): boolean;
  /** A pattern for the words after which "24.12." is a date, and no decimal at the end of a sentence. */
  beforeDate?: string;
  /** `and` joins an amount to its `cents`, and `to` the ends of a range. */
  words: Record<'and' | 'to' | 'dot' | 'at' | 'minus' | 'cent' | 'cents', string>;
  signs: Record<string, string>;
  time(hour: number, minute: number): string;
  /** Run last, when amounts and dates have their words. */
  rules: Rule[];
}
