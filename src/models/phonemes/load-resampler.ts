import libsamplerate from '@alexanderolsen/libsamplerate-js';

/** The converter holds back a few samples until more follow. */
const FLUSH_SAMPLES = 128;

/** The function converts a stream of sound, one at a time. */
export async function loadResampler(
  fromRate: number,
  toRate: number,
): Promise<(chunks: AsyncIterable<Float32Array>) => AsyncIterable<Float32Array>> {
  const converter = await libsamplerate.create(1, fromRate, toRate);
  return async function* (chunks) {
    try {
      for await (const chunk of chunks) yield converter.full(chunk).slice();
      yield converter.full(new Float32Array(FLUSH_SAMPLES));
    } finally {
      // What a cancelled phrase left behind must not open the next.
      converter.full(new Float32Array(FLUSH_SAMPLES));
    }
  };
}
