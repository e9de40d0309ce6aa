export interface Best {
  offer(id: number, score: number): void;
  /** Best first. Of equals, the one offered first wins. */
  ids(): number[];
}

/** Keeps the `count` highest of many scores without sorting them all. */
export function keepBest(count: number): Best {
  const kept: { id: number; score: number }[] = [];
  let lowest = Number.NEGATIVE_INFINITY;
  function trim(): void {
    kept.sort((a, b) => b.score - a.score).splice(count);
    lowest = kept[count - 1]?.score ?? lowest;
  }
  return {
    offer(id, score) {
      if (score > lowest && kept.push({ id, score }) >= 2 * count) trim();
    },
    ids() {
      trim();
      return kept.map(({ id }) => id);
    },
  };
}
