/** A sound file, read a piece at a time so that its length does not matter. */
export interface Recording {
  /** Mono, 16 kHz, from -1 to 1. */
  samples: AsyncIterable<Float32Array>;
  /** Missing while it is not known. */
  durationMs(): number | undefined;
}
