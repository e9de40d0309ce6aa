/** The voices that the settings offer. The first of each list is the default. */

export const PIPER_VOICES = [
  'en_US-kristin-medium',
  'en_US-ljspeech-medium',
  'en_US-john-medium',
  'en_US-bryce-medium',
  'en_US-norman-medium',
  'en_US-ljspeech-high',
  'en_GB-cori-high',
] as const;

/** The first letter is the accent (American or British), the second the sex. */
export const KOKORO_VOICES = [
  'af_heart',
  'af_bella',
  'af_nicole',
  'af_aoede',
  'af_kore',
  'af_sarah',
  'af_nova',
  'af_sky',
  'am_michael',
  'am_fenrir',
  'am_puck',
  'bf_emma',
  'bf_isabella',
  'bm_george',
  'bm_fable',
] as const;

/** The voices that speak other languages than English. `LANGUAGE` chooses among them. */
export const OTHER_VOICES: Record<string, { piper: string; kokoro?: { f: string; m: string } }> = {
  de: { piper: 'de_DE-thorsten-medium' },
  es: { piper: 'es_ES-davefx-medium', kokoro: { f: 'ef_dora', m: 'em_alex' } },
};
