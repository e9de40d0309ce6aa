import FFT from 'fft.js';
import { VAD_FRAME_SAMPLES } from '../../models/speech.ts';

export interface Spectrum {
  /** The power in each band, from about 150 Hz to 6 kHz. */
  power: Float32Array;
  total: number;
  /** The peaks and valleys of the harmonics, as a unit vector. Volume and tone do not change it. */
  shape: Float32Array;
}

export const BANDS = 60;
const BINS_PER_BAND = 3;
const FIRST_BIN = 5;
/** Harmonics are too faint above these bands to give a shape. */
const SHAPED_BANDS = 36;

const fft = new FFT(VAD_FRAME_SAMPLES);
const hann = Array.from({ length: VAD_FRAME_SAMPLES }, (_, i) => Math.sin((Math.PI * i) / VAD_FRAME_SAMPLES) ** 2);
const windowed = new Float64Array(VAD_FRAME_SAMPLES);
const bins = new Float64Array(VAD_FRAME_SAMPLES * 2);

export function spectrumOf(frame: Float32Array): Spectrum {
  for (let i = 0; i < VAD_FRAME_SAMPLES; i++) windowed[i] = (frame[i] as number) * (hann[i] as number);
  fft.realTransform(bins, windowed);
  const power = new Float32Array(BANDS).map((_, band) => {
    const first = 2 * (FIRST_BIN + band * BINS_PER_BAND);
    return bins.subarray(first, first + 2 * BINS_PER_BAND).reduce((sum, part) => sum + part * part, 0);
  });
  const total = power.reduce((sum, value) => sum + value, 0);
  const levels = power.subarray(0, SHAPED_BANDS).map((value) => Math.log(value + total * 1e-4 + 1e-12));
  const relief = levels.map((level, band) => {
    const around = levels.subarray(Math.max(0, band - 2), band + 3);
    return level - around.reduce((sum, value) => sum + value, 0) / around.length;
  });
  const length = Math.hypot(...relief) || 1;
  return { power, total, shape: relief.map((value) => value / length) };
}

/** From -1 to 1: how alike two shapes are. */
export function likeness(a: Spectrum, b: Spectrum): number {
  let sum = 0;
  for (let band = 0; band < SHAPED_BANDS; band++) sum += (a.shape[band] as number) * (b.shape[band] as number);
  return sum;
}
