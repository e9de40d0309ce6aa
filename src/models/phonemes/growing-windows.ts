/** Splits a range into windows that double in size: the first is soon heard, and later ones waste little on overlap. */
export function* growingWindows(from: number, to: number, first: number, most: number): Iterable<[number, number]> {
  for (let start = from, size = first; start < to; size = Math.min(most, size * 2)) {
    // A scrap at the end is not worth a window of its own.
    const end = to - start - size < first / 2 ? to : start + size;
    yield [start, end];
    start = end;
  }
}
