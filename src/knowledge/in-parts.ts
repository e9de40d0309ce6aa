const PART_BYTES = 256 * 1024;

/** Regroups bytes into parts that are each quick to store or to pass to another process. */
export async function* inParts(pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    held.push(piece);
    size += piece.length;
    if (size < PART_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= PART_BYTES; rest = rest.subarray(PART_BYTES)) yield rest.subarray(0, PART_BYTES);
    [held, size] = [[rest], rest.length];
  }
  if (size) yield Buffer.concat(held);
}
