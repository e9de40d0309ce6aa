const SPELLINGS: Record<string, string> = { mr: 'mister', mrs: 'missus', dr: 'doctor', ok: 'okay' };
const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = [
  [1e6, 'million'],
  [1e3, 'thousand'],
  [100, 'hundred'],
] as const;

function spell(number: number): string {
  const rest = (size: number): string => (number % size ? ` ${spell(number % size)}` : '');
  const scale = SCALES.find(([size]) => number >= size);
  if (scale) return `${spell(Math.floor(number / scale[0]))} ${scale[1]}${rest(scale[0])}`;
  return UNITS[number] ?? `${TENS[Math.floor(number / 10) - 2]}${rest(10)}`;
}

/** Drops what differs only in writing: case, punctuation, digits and abbreviations. */
export function words(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|['’]/g, '')
    .replace(/([£$])(\d+)/g, (_, sign, amount) => `${amount} ${sign === '£' ? 'pounds' : 'dollars'}`)
    .replace(/\d{1,9}/g, (digits) => ` ${spell(Number(digits))} `);
  return (plain.match(/\p{L}+/gu) ?? []).map((word) => (Object.hasOwn(SPELLINGS, word) && SPELLINGS[word]) || word);
}

function editDistance(said: string[], heard: string[]): number {
  let row = Array.from({ length: heard.length + 1 }, (_, i) => i);
  for (const [i, word] of said.entries()) {
    const above = row;
    row = [i + 1];
    for (const [j, other] of heard.entries()) {
      const [diagonal = 0, up = 0, left = 0] = [above[j], above[j + 1], row[j]];
      row.push(Math.min(diagonal + Number(word !== other), up + 1, left + 1));
    }
  }
  return row[heard.length] ?? 0;
}

/** Wrong, missing and added words, as a percentage of all the words said. */
export function wordErrorRate(pairs: { said: string; heard: string }[]): number {
  let [errors, total] = [0, 0];
  for (const { said, heard } of pairs) {
    errors += editDistance(words(said), words(heard));
    total += words(said).length;
  }
  return (100 * errors) / total;
}
