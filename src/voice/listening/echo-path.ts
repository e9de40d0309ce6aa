import { HOP_MS, type PlayedSound } from './played-sound.ts';
import { BANDS, likeness, type Spectrum } from './spectrum.ts';

/** One frame of the microphone, and the hop of the server's clock at which it began. */
export interface Heard {
  spectrum: Spectrum;
  hop: number;
}

/**
 * Learns how late, and how loudly in each band, her voice comes back through the microphone. It compares power and
 * not waveforms, so resampling, a drifting clock and a room's reflections do not throw it.
 */
export interface EchoPath {
  learn(heard: Heard): void;
  /** The power in this frame that her voice does not account for. All of it, until an echo has been found. */
  remainder(heard: Heard): number;
  /** Whether an echo has been found. */
  exists(): boolean;
  /** Whether one has been found, or the latest frames begin to look like one. */
  suspected(): boolean;
}

export const MAX_ECHO_DELAY_MS = 640;
const LAGS = Array.from({ length: MAX_ECHO_DELAY_MS / HOP_MS + 5 }, (_, index) => index - 4);
/** Evidence for a delay fades by this factor with each frame. */
const MEMORY = 0.96;
/** Two voices are alike by chance up to about here, for a few frames. */
const CHANCE = 0.45;
const EVIDENCE_NEEDED = 1.8;
/** Only a frame this alike is echo alone, and so can show its loudness. */
const CLEAN = 0.7;
/** The echo is taken to be up to this many times stronger than learned. */
const MARGIN = 4;
const SLACK_HOPS = 3;
const TAIL_HOPS = 30;
const TAIL_DECAY = 0.85;
/** A client that ducks is quieter only for a moment, so gains fall more slowly than they rise. */
const QUICKLY = 0.06;
const SLOWLY = 0.025;

export function createEchoPath(played: PlayedSound): EchoPath {
  const evidence = new Float32Array(LAGS.length);
  let lag = 0;
  /** The natural logarithm of each band's gain in power. */
  let gains: Float32Array | undefined;

  function adapt(heard: Spectrum, source: Spectrum): void {
    const clean = likeness(heard, source) >= CLEAN;
    if (clean) gains ??= new Float32Array(BANDS).fill(Math.log(heard.total / source.total));
    if (!gains) return;
    const steps = [...gains].flatMap((gain, band) => {
      const sent = source.power[band] as number;
      const step = Math.log((heard.power[band] as number) / sent + 1e-9) - gain;
      return sent < source.total / 1000 ? [] : { band, gain, step: Math.max(-2, Math.min(2, step)) };
    });
    // More volume lifts every band. The owner's voice lifts only some, and must not be learned as echo.
    const shared = steps.map(({ step }) => step).sort((a, b) => a - b)[steps.length >> 2] ?? 0;
    for (const { band, gain, step } of steps) {
      if (clean || step < 0) gains[band] = gain + step * SLOWLY + (clean ? Math.max(0, shared) * QUICKLY : 0);
    }
  }

  return {
    learn({ spectrum, hop }) {
      LAGS.forEach((candidate, index) => {
        const source = played.spectrumAt(hop - candidate);
        if (source)
          evidence[index] = Math.max(0, (evidence[index] as number) * MEMORY + likeness(spectrum, source) - CHANCE);
      });
      const best = Math.max(...evidence);
      if (best >= EVIDENCE_NEEDED) lag = LAGS[evidence.indexOf(best)] as number;
      const source = played.spectrumAt(hop - lag);
      if (source && (gains || best >= EVIDENCE_NEEDED)) adapt(spectrum, source);
    },
    remainder({ spectrum, hop }) {
      if (!gains) return spectrum.total;
      const loudest = new Float32Array(BANDS);
      for (let age = -SLACK_HOPS; age <= TAIL_HOPS; age++) {
        const weight = TAIL_DECAY ** Math.max(0, age - SLACK_HOPS);
        played.spectrumAt(hop - lag - age)?.power.forEach((power, band) => {
          loudest[band] = Math.max(loudest[band] as number, power * weight);
        });
      }
      const expected = gains.map((gain, band) => MARGIN * Math.exp(gain) * (loudest[band] as number));
      return spectrum.power.reduce((sum, power, band) => sum + Math.max(0, power - (expected[band] as number)), 0);
    },
    exists: () => gains !== undefined,
    suspected: () => gains !== undefined || Math.max(...evidence) >= EVIDENCE_NEEDED / 2,
  };
}
