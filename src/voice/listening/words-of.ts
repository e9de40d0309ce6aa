/** The words of a text in lower case, without punctuation: "Don't stop!" gives `dont`, `stop`. */
export const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
