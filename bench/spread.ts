export interface Spread {
  count: number;
  median: number;
  p95: number;
  max: number;
}

/** Percentiles are interpolated between neighbours. With no values, all are NaN. */
export function spread(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => {
    const rank = share * (sorted.length - 1);
    const [low = Number.NaN, high = Number.NaN] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
    return low + (high - low) * (rank % 1);
  };
  return { count: sorted.length, median: at(0.5), p95: at(0.95), max: at(1) };
}
