/** Whether an English voice can say the text: at least half of its letters are Latin. */
export function canSpeak(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const latin = count(/\p{Script=Latin}/gu);
  // One of these characters is a syllable or a word, and so stands for several letters.
  const syllables = count(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu);
  return latin >= count(/\p{L}/gu) - latin + syllables;
}
