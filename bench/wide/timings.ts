import { spread } from '../spread.ts';
import type { Site } from './open-site.ts';

export interface Timing {
  firstMs: number;
  medianMs: number;
  stallMs: number;
}

export interface Timed<Given> {
  times?: number;
  /** Comes before each run, and is not timed. */
  prepare?(round: number): Promise<Given>;
  /** Resolves to `{ ms }` if it knows better than the clock around it how long the user waited. */
  run(given: Given): Promise<unknown>;
}

export type Time = <Given>(name: string, timed: Timed<Given>) => Promise<void>;

async function measure<Given>(site: Site, { times = 3, prepare, run }: Timed<Given>): Promise<Timing> {
  const values: number[] = [];
  let stallMs = 0;
  for (let round = 0; round < times; round++) {
    const given = (await prepare?.(round)) as Given;
    await site.stallMs();
    const start = performance.now();
    const result = await run(given);
    values.push((result as { ms?: number } | undefined)?.ms ?? performance.now() - start);
    stallMs = Math.max(stallMs, await site.stallMs());
  }
  return { firstMs: values[0] as number, medianMs: spread(values).median, stallMs };
}

/** Times what `wanted` matches, into `timings`. A failure fails the run, but only once the rest has been timed. */
export function timeInto(timings: Map<string, Timing>, site: Site, wanted: RegExp): Time {
  return async (name, timed) => {
    try {
      if (wanted.test(name)) timings.set(name, await measure(site, timed));
    } catch (error) {
      console.error(`${name} failed: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  };
}

/** A Markdown table, the slowest first. */
export function formatTimings(empty: Map<string, Timing>, large: Map<string, Timing>): string {
  const ms = (value: number): string => value.toFixed(value < 10 ? 1 : 0);
  const rows = [...large]
    .filter(([name]) => empty.has(name))
    .sort(([, a], [, b]) => b.medianMs - a.medianMs)
    .map(([name, { firstMs, medianMs, stallMs }]) => {
      const small = empty.get(name) as Timing;
      const ratio = `${(medianMs / small.medianMs).toFixed(1)}×`;
      return [name, ms(small.medianMs), ms(medianMs), ratio, ms(firstMs), ms(small.stallMs), ms(stallMs)];
    });
  const head = ['Median ms', 'Empty', 'Large', 'Ratio', 'Large, first time', 'Stall, empty', 'Stall, large'];
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
