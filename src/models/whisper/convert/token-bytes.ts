/** Undoes GPT-2's spelling, in which bytes that do not print are written as the characters from U+0100 on. */
export function tokenBytes(spellings: Record<string, number>): string[] {
  const bytes = Array.from({ length: 256 }, (_, byte) => byte);
  const unprintable = bytes.filter((byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173);
  const vocabulary: string[] = [];
  for (const [spelling, token] of Object.entries(spellings)) {
    const codes = Array.from(spelling, (character) => character.charCodeAt(0));
    vocabulary[token] = String.fromCharCode(...codes.map((code) => unprintable[code - 256] ?? code));
  }
  return vocabulary;
}
