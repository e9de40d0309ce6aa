import type { Labels, Sample } from './format-metrics.ts';

/** A histogram that takes milliseconds and, as Prometheus expects, shows seconds. */
export interface Durations {
  add(ms: number): void;
  samples(labels?: Labels): Sample[];
}

const BOUNDS_MS = [5, 25, 100, 250, 500, 1000, 2500, 10_000, 60_000, Number.POSITIVE_INFINITY];

export function createDurations(): Durations {
  const buckets = BOUNDS_MS.map((boundMs) => ({ boundMs, count: 0 }));
  let totalMs = 0;
  let count = 0;
  return {
    add(ms) {
      totalMs += ms;
      count++;
      for (const bucket of buckets) if (ms <= bucket.boundMs) bucket.count++;
    },
    samples: (labels) => [
      ...buckets.map(({ boundMs, count: value }) => ({
        suffix: '_bucket',
        labels: { ...labels, le: Number.isFinite(boundMs) ? String(boundMs / 1000) : '+Inf' },
        value,
      })),
      { suffix: '_sum', labels, value: totalMs / 1000 },
      { suffix: '_count', labels, value: count },
    ],
  };
}
