import { readFile } from 'node:fs/promises';
import type { Tensor } from 'onnxruntime-common';
import type { OnnxRuntime } from '../onnx-runtime.ts';
import { loadPhonemizer } from '../phonemes/load-phonemizer.ts';
import { STYLE_SIZE } from './converted-voice.ts';

export interface InputFiles {
  espeak: string;
  accent: string;
  tokenizer: string;
  /** The voice: one style for each length of input. */
  styles: string;
}

/** Rhythm follows the length of the phrase. The timbre stays that of a middling one, as the vocoder is made for it. */
const TIMBRE_LENGTH = 64;

/** Sounds that eSpeak writes, and that Kokoro's voices were taught by another symbol. */
const ENGLISH = { r: 'ɹ', x: 'k', ɬ: 'l', ʲ: 'j' };
const SPANISH = { aɪ: 'I', aʊ: 'W', eɪ: 'A', oʊ: 'O', tʃ: 'ʧ', dʒ: 'ʤ', ts: 'ʦ' };

export interface Inputs {
  phonemize(text: string): string[];
  /** What Kokoro's graph takes to say these phonemes. */
  feedsFor(phonemes: string): Record<string, Tensor>;
}

export async function loadInputs({ Tensor }: OnnxRuntime, files: InputFiles): Promise<Inputs> {
  const vocabulary: Record<string, number> = JSON.parse(await readFile(files.tokenizer, 'utf8')).model.vocab;
  const styles = new Float32Array(new Uint8Array(await readFile(files.styles)).buffer);
  const styleFor = (length: number): Float32Array => styles.slice(length * STYLE_SIZE, (length + 1) * STYLE_SIZE);

  function feedsFor(phonemes: string): Record<string, Tensor> {
    const ids = [...phonemes].flatMap((symbol) => vocabulary[symbol] ?? []);
    const style = styleFor(ids.length);
    style.set(styleFor(TIMBRE_LENGTH).subarray(0, STYLE_SIZE / 2));
    return {
      input_ids: new Tensor('int64', [0, ...ids, 0], [1, ids.length + 2]),
      style: new Tensor('float32', style, [1, STYLE_SIZE]),
      speed: new Tensor('float32', [1]),
    };
  }
  const phonemize = await loadPhonemizer(files.espeak, files.accent, files.accent === 'es' ? SPANISH : ENGLISH);
  return { phonemize, feedsFor };
}
