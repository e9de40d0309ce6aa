import { readFileSync } from 'node:fs';

/** The samples of a 16 kHz mono PCM16 WAV file, in the range -1 to 1. */
export function readWav(path: string): Float32Array {
  const file = readFileSync(path);
  let chunk = 12;
  while (file.toString('latin1', chunk, chunk + 4) !== 'data') {
    const size = file.readUInt32LE(chunk + 4);
    chunk += 8 + size + (size % 2);
  }
  const pcm = file.subarray(chunk + 8, chunk + 8 + file.readUInt32LE(chunk + 4));
  return Float32Array.from({ length: pcm.length >> 1 }, (_, i) => pcm.readInt16LE(i * 2) / 32768);
}
