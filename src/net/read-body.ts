/** Reads a response's body, as decompressed, and stops at `maxBytes`. `cut` says whether there was more. */
export async function readBody(
  response: { body: AsyncIterable<Uint8Array> | null },
  maxBytes: number,
): Promise<{ bytes: Buffer; cut: boolean }> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), cut: length > maxBytes };
}
