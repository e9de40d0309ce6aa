/** What the converter writes and the voice's process reads. Raise it when the files change. */
export const FORMAT_VERSION = 3;

export const FILES = {
  /** Phonemes to the frames of a whole phrase, and the bare tone of its pitch. */
  prosody: 'prosody.onnx',
  /** A stretch of the tone to its spectrum. */
  spectrum: 'spectrum.onnx',
  /** A stretch of frames and its spectrum to sound. */
  vocoder: 'vocoder.onnx',
};

export const SAMPLE_RATE = 24_000;
/** A frame lasts 25 ms. */
export const FRAME_SAMPLES = 600;
/** The text's features, the pitch and the energy. */
export const FRAME_SIZE = 514;
/** The spectrum has a column every `HOP_SAMPLES`, each made from `FFT_SAMPLES`. */
export const HOP_SAMPLES = 5;
export const FFT_SAMPLES = 20;
/** What the vocoder must be given to each side of the stretch that it is to make. */
export const CONTEXT = { frames: 14, columns: 651 };
/** The first half of a style sets the timbre, the second the rhythm and melody. */
export const STYLE_SIZE = 256;
