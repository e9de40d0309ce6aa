import { keepBest } from './keep-best.ts';

/** One bit for each number of each vector, which is enough to pick the few that are worth comparing exactly. */
export interface Sketches {
  readonly size: number;
  add(id: number, vector: Int8Array): void;
  forget(ids: Set<number>): void;
  nearest(query: Int8Array, count: number): number[];
}

/** A bit says on which side of the mean a number lies, and the mean is taken from `sample`. */
export function createSketches(sample: Int8Array[]): Sketches {
  const mean = Float32Array.from(
    sample[0] ?? [],
    (_, at) => sample.reduce((sum, vector) => sum + (vector[at] as number), 0) / sample.length,
  );
  const width = mean.length / 8;
  const ids: number[] = [];
  let bits = new Uint8Array(0);

  /** For each byte of a sketch and each of its values, what it adds to the product with the query. */
  function tableFor(query: Int8Array): Float32Array {
    const table = new Float32Array(width * 256);
    for (let at = 0; at < mean.length; at++) {
      const start = (at >> 3) * 256;
      const bit = 1 << (at & 7);
      const part = (query[at] as number) - (mean[at] as number) / 2;
      for (let lower = 0; lower < bit; lower++) table[start + bit + lower] = (table[start + lower] as number) + part;
    }
    return table;
  }

  return {
    get size() {
      return ids.length;
    },
    add(id, vector) {
      const start = ids.length * width;
      if (start === bits.length) {
        const grown = new Uint8Array(2 * start + width);
        grown.set(bits);
        bits = grown;
      }
      for (let byte = 0; byte < width; byte++) {
        let value = 0;
        for (let at = byte * 8 + 7; at >= byte * 8; at--) {
          value = (value << 1) | Number((vector[at] as number) > (mean[at] as number));
        }
        bits[start + byte] = value;
      }
      ids.push(id);
    },
    forget(gone) {
      for (let row = ids.length - 1; row >= 0; row--) {
        if (!gone.has(ids[row] as number)) continue;
        const last = ids.length - 1;
        bits.copyWithin(row * width, last * width, (last + 1) * width);
        ids[row] = ids[last] as number;
        ids.pop();
      }
    },
    nearest(query, count) {
      const table = tableFor(query);
      const best = keepBest(count);
      const all = bits;
      for (let row = 0, at = 0; row < ids.length; row++) {
        let score = 0;
        for (let start = 0; start < table.length; start += 256) score += table[start + (all[at++] as number)] as number;
        best.offer(ids[row] as number, score);
      }
      return best.ids();
    },
  };
}
