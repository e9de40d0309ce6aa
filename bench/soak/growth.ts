import { spread } from '../spread.ts';

export interface Sample {
  name: string;
  at: number;
  residentMb: number;
  /** After a collection, with buffers. */
  heapMb: number;
  handles: number;
  files: number;
}

export interface Growth {
  name: string;
  measure: string;
  /** The median of each equal part of the run. */
  overTime: number[];
  perHour: number;
  grows: boolean;
}

export const PARTS = 6;
const WARM_UP_SHARE = 1 / 3;
/** What a measure may gain between the warm-up and the end. The allocator and the database's cache move resident memory. */
const MEASURES = [
  { key: 'residentMb', label: 'resident MB', allowed: 30 },
  { key: 'heapMb', label: 'heap MB', allowed: 3 },
  { key: 'handles', label: 'handles and timers', allowed: 5 },
  { key: 'files', label: 'open files', allowed: 5 },
] as const;

/** The median of the slopes between all pairs of points, which a passing peak does not move. */
function slopeOf(points: { at: number; value: number }[]): number {
  const slopes = points.flatMap((from, index) =>
    points.slice(index + 1).map((to) => (to.value - from.value) / (to.at - from.at)),
  );
  return spread(slopes).median;
}

export function growthOf(samples: Sample[], startedAt: number, endedAt: number): Growth[] {
  const shareOf = (at: number): number => (at - startedAt) / (endedAt - startedAt);
  return [...Map.groupBy(samples, ({ name }) => name)].flatMap(([name, own]) =>
    MEASURES.map(({ key, label, allowed }) => {
      const points = own.map((sample) => ({ at: sample.at, value: sample[key] }));
      const parts = Map.groupBy(points, ({ at }) => Math.floor(shareOf(at) * PARTS));
      const perMs = slopeOf(points.filter(({ at }) => shareOf(at) >= WARM_UP_SHARE));
      return {
        name,
        measure: label,
        overTime: Array.from(
          { length: PARTS },
          (_, part) => spread((parts.get(part) ?? []).map(({ value }) => value)).median,
        ),
        perHour: perMs * 3_600_000,
        grows: perMs * (endedAt - startedAt) * (1 - WARM_UP_SHARE) > allowed,
      };
    }),
  );
}
