/** The level of speech, as the root mean square of its audible samples. */
const TARGET_LEVEL = 0.12;
/** Peaks above this are rounded off, so that nothing clips. */
const KNEE = 0.8;
const AUDIBLE = 0.012;
/** Soft consonants begin and end below the audible level. */
const LEAD_MS = 8;
const TAIL_MS = 30;

/** The gain that brings a voice to the common level, from a sample of its speech. */
export function gainFor(sample: readonly Float32Array[]): number {
  const values = sample.flatMap((chunk) => [...chunk]);
  const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const audible = values.filter((value) => Math.abs(value) > peak / 50);
  return TARGET_LEVEL / Math.sqrt(audible.reduce((sum, value) => sum + value * value, 0) / audible.length);
}

function toPcm(value: number): number {
  const over = Math.abs(value) - KNEE;
  const limited = over > 0 ? Math.sign(value) * (KNEE + (1 - KNEE) * Math.tanh(over / (1 - KNEE))) : value;
  return Math.round(limited * 32_766);
}

/** Turns a model's output into PCM16 at a steady level, without the silence before and after the speech. */
export async function* finishAudio(
  chunks: AsyncIterable<Float32Array>,
  sampleRate: number,
  gain: number,
): AsyncIterable<Int16Array> {
  const samplesIn = (ms: number): number => Math.round((ms * sampleRate) / 1000);
  const isAudible = (value: number): boolean => Math.abs(value) > AUDIBLE * 32_768;
  // Quiet samples wait here until it is known whether speech follows them.
  let quiet = new Int16Array(0);
  let started = false;
  for await (const chunk of chunks) {
    const pcm = new Int16Array(quiet.length + chunk.length);
    pcm.set(quiet);
    for (let i = 0; i < chunk.length; i++) pcm[quiet.length + i] = toPcm((chunk[i] as number) * gain);
    const end = pcm.findLastIndex(isAudible) + 1;
    quiet = pcm.slice(end);
    if (!end) continue;
    yield pcm.slice(started ? 0 : Math.max(0, pcm.findIndex(isAudible) - samplesIn(LEAD_MS)), end);
    started = true;
  }
  const tail = quiet.slice(0, samplesIn(TAIL_MS));
  if (started && tail.length) yield tail.map((value, i) => value * (1 - i / tail.length));
}
