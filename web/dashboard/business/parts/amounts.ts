const numbers = new Intl.NumberFormat('en');

export const amount = (count: number): string => numbers.format(count);

/** "1 page", "2,000 pages". */
export const counted = (count: number, noun: string): string => `${amount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function duration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 90_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 90 * 60_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export const between = (from: string, to: string): string => duration(Math.max(0, Date.parse(to) - Date.parse(from)));
