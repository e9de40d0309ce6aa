/** The likeliest of the tokens below `end`. */
export function argmax(logits: Float32Array, end: number): number {
  let best = 0;
  let peak = Number.NEGATIVE_INFINITY;
  for (let token = 0; token < end; token++) {
    if ((logits[token] as number) > peak) {
      best = token;
      peak = logits[token] as number;
    }
  }
  return best;
}

/** What to subtract from a logit to get its log-probability. */
export function normalizer(logits: Float32Array): number {
  const peak = logits[argmax(logits, logits.length)] as number;
  let sum = 0;
  for (let token = 0; token < logits.length; token++) {
    const gap = (logits[token] as number) - peak;
    // Nearly all tokens are too unlikely to count, and `exp` is the dear part.
    if (gap > -12) sum += Math.exp(gap);
  }
  return peak + Math.log(sum);
}

export function probabilityOf(tokens: number[], logits: Float32Array): number {
  const total = normalizer(logits);
  return tokens.reduce((sum, token) => sum + Math.exp((logits[token] as number) - total), 0);
}
