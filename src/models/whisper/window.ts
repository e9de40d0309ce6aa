/** Whisper's encoder hears 1,500 positions of 20 ms. */
const POSITIONS = 1500;
const POSITION_SAMPLES = 320;
export const MAX_SAMPLES = POSITIONS * POSITION_SAMPLES;

/** Silence that is kept whole after the audio, where the model looks for the end of the last word. */
const MARGIN = 15;
/** Even steps could fall in time with one of the sinusoids that encode a position. */
const GOLDEN_RATIO = 0.618_033_988_7;

/** The positions that the encoder computes. The three lists run in parallel. */
export interface Window {
  /** The length to which the audio is padded with zeros. */
  samples: number;
  positions: Int32Array;
  /** Which 20 ms of the padded audio is heard at the position. */
  frames: Int32Array;
  /** Added to the position's attention scores: the logarithm of how many positions it stands for. */
  bias: Float32Array;
}

/** All 30 s, as Whisper was trained. */
export function fullWindow(): Window {
  const positions = Int32Array.from({ length: POSITIONS }, (_, position) => position);
  return { samples: MAX_SAMPLES, positions, frames: positions, bias: new Float32Array(POSITIONS) };
}

/**
 * The audio, and a sample of the silence that would pad it to 30 s. Whisper leans on that silence: cut it off, and
 * it repeats itself. So the padding is split into runs, and one position of each run is weighted to stand for all of
 * it, which gives nearly the full window's attention for a fraction of the work.
 * There is no such window when the padding is no longer than its stand-ins.
 */
export function sparseWindow(audioSamples: number, standIns: number): Window | undefined {
  const kept = Math.ceil(audioSamples / POSITION_SAMPLES) + MARGIN;
  if (kept + standIns >= POSITIONS) return undefined;
  const positions = Int32Array.from({ length: kept + standIns }, (_, position) => position);
  // The convolutions blur the last frame of the padded audio; the one before it is pure silence.
  const frames = positions.map((position) => Math.min(position, kept - 1));
  const bias = new Float32Array(positions.length);
  const runStart = (run: number): number => kept + Math.round(((POSITIONS - kept) * run) / standIns);
  for (let run = 0; run < standIns; run++) {
    const length = runStart(run + 1) - runStart(run);
    positions[kept + run] = runStart(run) + Math.floor(length * ((run * GOLDEN_RATIO) % 1));
    bias[kept + run] = Math.log(length);
  }
  return { samples: (kept + 1) * POSITION_SAMPLES, positions, frames, bias };
}
