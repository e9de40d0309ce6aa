export interface Loop {
  /** The length of the phrase that repeats. */
  period: number;
  /** How often it stands at the end, whole. */
  copies: number;
}

/** The repetition that covers most of the end of a list of tokens. With none, `copies` is 1. */
export function trailingLoop(tokens: number[]): Loop {
  let longest: Loop = { period: 0, copies: 1 };
  for (let period = 1; period * 2 <= tokens.length; period++) {
    let span = period;
    while (span < tokens.length && tokens.at(-1 - span) === tokens.at(-1 - span + period)) span++;
    const copies = Math.floor(span / period);
    if (copies > 1 && period * copies > longest.period * longest.copies) longest = { period, copies };
  }
  return longest;
}
