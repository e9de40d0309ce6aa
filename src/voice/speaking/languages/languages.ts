import { GERMAN } from './german.ts';
import type { Language } from './language.ts';
import { SPANISH } from './spanish.ts';

/** By Whisper's code. Text in any other goes to its voice as it is written. */
export const LANGUAGE_RULES: ReadonlyMap<string, Language> = new Map([
  ['de', GERMAN],
  ['es', SPANISH],
]);
