/** Zero crossings of the sinc on each side. More give a steeper filter, and a longer delay: 1 ms at 16 kHz. */
const CROSSINGS = 16;
/** Offsets between two input samples for which the filter is tabulated. */
const PHASES = 512;
/** The share of the lower rate's band that is kept. The rest is room for the filter to fall. */
const BAND = 0.92;

export type Resampler = (input: Float32Array) => Float32Array<ArrayBuffer>;

/** A windowed-sinc converter for one stream. Its output does not depend on how the input is cut into pieces. */
export function createResampler(fromRate: number, toRate: number): Resampler {
  const cutoff = BAND * Math.min(1, toRate / fromRate);
  const reach = Math.ceil(CROSSINGS / cutoff);
  const taps = 2 * reach;
  const filters = Float32Array.from({ length: PHASES * taps }, (_, index) => {
    const distance = (index % taps) - (reach - 1) - Math.floor(index / taps) / PHASES;
    const angle = Math.PI * cutoff * distance;
    const edge = (Math.PI * distance) / reach;
    const blackman = 0.42 + 0.5 * Math.cos(edge) + 0.08 * Math.cos(2 * edge);
    return cutoff * (angle === 0 ? 1 : Math.sin(angle) / angle) * blackman;
  });

  let held = new Float32Array(reach - 1);
  // In units of 1/toRate of an input sample: a whole number, so it never drifts.
  let position = 0;

  return (input) => {
    const samples = new Float32Array(held.length + input.length);
    samples.set(held);
    samples.set(input, held.length);
    const output = new Float32Array(
      Math.max(0, Math.ceil(((samples.length - taps + 1) * toRate - position) / fromRate)),
    );
    for (let index = 0; index < output.length; index++, position += fromRate) {
      const first = Math.floor(position / toRate);
      const filter = Math.floor(((position % toRate) * PHASES) / toRate) * taps;
      let sum = 0;
      for (let tap = 0; tap < taps; tap++) sum += (samples[first + tap] as number) * (filters[filter + tap] as number);
      output[index] = sum;
    }
    const used = Math.floor(position / toRate);
    held = samples.subarray(used);
    position -= used * toRate;
    return output;
  };
}
