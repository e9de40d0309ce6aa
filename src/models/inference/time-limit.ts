const LEAST_MS = 20_000;
/** Ten times as long as 16 kHz audio takes to play. */
const MS_PER_SAMPLE = 10_000 / 16_000;
const MS_PER_CHARACTER = 100;
/** A model that was slow to load is large, or its machine is slow. */
const LOADS = 10;

function workIn(input: unknown): number {
  if (typeof input === 'string') return input.length * MS_PER_CHARACTER;
  if (ArrayBuffer.isView(input)) return (input.byteLength / Float32Array.BYTES_PER_ELEMENT) * MS_PER_SAMPLE;
  return Object.values(input ?? {}).reduce((sum: number, part) => sum + workIn(part), 0);
}

/** How long a call may stay silent before its process counts as hung: far longer than the slowest machine needs. */
export const timeLimitFor = (input: unknown, loadMs: number): number => LEAST_MS + LOADS * loadMs + workIn(input);
