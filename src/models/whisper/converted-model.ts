/** Raise it whenever the converter's output changes, so that older folders are not used. */
export const FORMAT_VERSION = 1;

/** The files in a converted model's folder. */
export const FILES = { encoder: 'encoder.onnx', decoder: 'decoder.onnx', description: 'model.json' } as const;

/** The width of an attention head, in every size of Whisper. */
export const HEAD_SIZE = 64;

export interface Description {
  layers: number;
  heads: number;
  /** Tokens that are never speech: brackets, notes, speaker marks. */
  suppressed: number[];
  /** The token of each language code. */
  languages: Record<string, number>;
  /** The bytes of each text token, as Latin-1. */
  vocabulary: string[];
}

/** The key and value tensors of every decoder layer. Their names in the graphs begin `cross_`, `past_` or `next_`. */
export const cacheNames = (layer: number): string[] => [`key_${layer}`, `value_${layer}`];
