/** 40 dB below full scale. */
const AUDIBLE = 328;

export interface Playback {
  /** When the first audible sample leaves the loudspeaker. */
  audibleAt: number | undefined;
  /** Each time that the sound ran out before the next chunk came. */
  gapsMs: number[];
  add(samples: Int16Array, arrivedAt: number): void;
}

/** An ideal loudspeaker, which plays each chunk as soon as it has it and the one before is over. */
export function createPlayback(sampleRate: number): Playback {
  let busyUntil = Number.NEGATIVE_INFINITY;
  const playback: Playback = {
    audibleAt: undefined,
    gapsMs: [],
    add(samples, arrivedAt) {
      const startsAt = Math.max(busyUntil, arrivedAt);
      if (playback.audibleAt === undefined) {
        const first = samples.findIndex((sample) => Math.abs(sample) >= AUDIBLE);
        if (first >= 0) playback.audibleAt = startsAt + (1000 * first) / sampleRate;
      } else if (arrivedAt > busyUntil) playback.gapsMs.push(arrivedAt - busyUntil);
      busyUntil = startsAt + (1000 * samples.length) / sampleRate;
    },
  };
  return playback;
}
