const QUIET_DB = -46;
const LOUD_DB = -14;

/** From 0 for a quiet room to 1 for a raised voice. `fullScale` is the largest value that a sample can have. */
export function loudness(samples: Float32Array | Int16Array, fullScale: number): number {
  let energy = 0;
  for (const sample of samples) energy += sample * sample;
  const decibels = 20 * Math.log10(Math.sqrt(energy / samples.length) / fullScale);
  return Math.max(0, Math.min(1, (decibels - QUIET_DB) / (LOUD_DB - QUIET_DB)));
}
