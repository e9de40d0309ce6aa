import { createResampler } from '../protocol/create-resampler.ts';

/** One whole stream of sound, at another rate. */
export async function* resample(
  chunks: AsyncIterable<Float32Array>,
  fromRate: number,
  toRate: number,
): AsyncIterable<Float32Array> {
  if (fromRate === toRate) return yield* chunks;
  const convert = createResampler(fromRate, toRate);
  for await (const chunk of chunks) yield convert(chunk);
  // 10 ms of silence push out what the filter still holds.
  yield convert(new Float32Array(Math.ceil(fromRate / 100)));
}
