/** Where to cut, best first: a line's end, a sentence's, a clause's, a word's. */
const BREAKS = [/(?<=[.!?…:])\n/g, /[.!?…]["”»)]?\s(?!\p{Ll})|[。！？।؟]/gu, /\n/g, /[,;]\s|[，、；]/g, /\s/g];

/** Cuts text into pieces of about equal length and at most `most` characters, losing only the spaces between them. */
export function splitText(text: string, most: number): string[] {
  const pieces: string[] = [];
  let from = 0;
  while (text.length - from > most) {
    const left = text.length - from;
    const even = Math.ceil(left / Math.ceil(left / most));
    const start = from + Math.ceil(even * 0.6);
    const window = text.slice(start, from + Math.min(most, Math.ceil(even * 1.2)));
    const found = BREAKS.map((pattern) => Array.from(window.matchAll(pattern)).at(-1)).find(Boolean);
    let end = found ? start + found.index + found[0].length : from + even;
    if (/[\udc00-\udfff]/.test(text[end] ?? '')) end--;
    pieces.push(text.slice(from, end));
    from = end;
  }
  return [...pieces, text.slice(from)].flatMap((piece) => piece.trim() || []);
}
