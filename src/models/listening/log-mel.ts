import type { GraphBuilder, Value } from '../onnx/graph-builder.ts';

export const MEL_BANDS = 80;
const HOP = 160;
const WINDOW = 400;
const BINS = WINDOW / 2 + 1;
const NYQUIST_HZ = 8000;

/** Slaney's mel scale: linear up to 1 kHz, which is 15 mels, and logarithmic above. */
const MELS_PER_NEPER = 27 / Math.log(6.4);
const TOP_MEL = 15 + Math.log(NYQUIST_HZ / 1000) * MELS_PER_NEPER;
const hertzOf = (mel: number): number => (mel < 15 ? (mel * 1000) / 15 : 1000 * Math.exp((mel - 15) / MELS_PER_NEPER));

/** A Hann-windowed Fourier transform as filters: a row of cosines for each bin, then a row of sines for each. */
function fourierFilters(): Float32Array {
  const cosines = Float64Array.from({ length: WINDOW }, (_, i) => Math.cos((2 * Math.PI * i) / WINDOW));
  const filters = new Float32Array(2 * BINS * WINDOW);
  for (let row = 0; row < 2 * BINS; row++) {
    const phase = row < BINS ? 0 : WINDOW / 4;
    for (let i = 0; i < WINDOW; i++) {
      const hann = (1 - (cosines[i] as number)) / 2;
      filters[row * WINDOW + i] = hann * (cosines[((row % BINS) * i + phase) % WINDOW] as number);
    }
  }
  return filters;
}

/** Triangles of equal area. Each appears twice in its row, to add up the squares of both cosines and sines. */
function melFilters(): Float32Array {
  const filters = new Float32Array(MEL_BANDS * 2 * BINS);
  const edge = (index: number): number => hertzOf((TOP_MEL * index) / (MEL_BANDS + 1));
  for (let band = 0; band < MEL_BANDS; band++) {
    const [low, peak, high] = [edge(band), edge(band + 1), edge(band + 2)];
    for (let column = 0; column < 2 * BINS; column++) {
      const hertz = ((column % BINS) * NYQUIST_HZ) / (BINS - 1);
      const height = Math.max(0, Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak)));
      filters[band * 2 * BINS + column] = (height * 2) / (high - low);
    }
  }
  return filters;
}

/**
 * Adds Whisper's log-mel spectrogram to a graph: `[1, 1, samples]` in, `[1, 80, samples / 160]` out.
 * As two matrix products it takes a fraction of the time of an FFT in JavaScript.
 */
export function logMel(graph: GraphBuilder, audio: Value): Value {
  const { op, constant, float, ints } = graph;
  // Frames are centred on their hop, and the one centred on the very end is left out.
  const padded = op('Pad', [audio, ints(0, 0, WINDOW / 2, 0, 0, WINDOW / 2 - HOP)], { mode: 'reflect' });
  const spectrum = op('Conv', [padded, constant(fourierFilters(), [2 * BINS, 1, WINDOW])], { strides: [HOP] });
  const power = op('MatMul', [constant(melFilters(), [MEL_BANDS, 2 * BINS]), op('Mul', [spectrum, spectrum])]);
  const floor = op('Max', [op('Mul', [op('ReduceMax', [power]), float(1e-8)]), float(1e-10)]);
  return op('Add', [op('Mul', [op('Log', [op('Max', [power, floor])]), float(Math.LOG10E / 4)]), float(1)]);
}
