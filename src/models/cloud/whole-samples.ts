/** Reads little-endian PCM16 as samples from -1 to 1, wherever the network has cut it. */
export async function* wholeSamples(chunks: AsyncIterable<Buffer>): AsyncIterable<Float32Array> {
  let half = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([half, chunk]);
    const samples = new Float32Array(bytes.length >> 1).map((_, index) => bytes.readInt16LE(index * 2) / 32_768);
    half = bytes.subarray(samples.length * 2);
    if (samples.length) yield samples;
  }
}
