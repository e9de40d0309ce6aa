/** Splits a range into windows that grow in size: the first is soon heard, and later ones waste little on overlap. */
export function* growingWindows(
  from: number,
  to: number,
  first: number,
  most: number,
  growth = 2,
): Iterable<[number, number]> {
  for (let start = from, size = first; start < to; size = Math.min(most, Math.floor(size * growth))) {
    // A scrap at the end is not worth a window of its own.
    const end = to - start - size < first / 2 ? to : start + size;
    yield [start, end];
    start = end;
  }
}
