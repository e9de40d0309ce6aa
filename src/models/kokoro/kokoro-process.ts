import { readFile } from 'node:fs/promises';
import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { loadPhonemizer } from '../phonemes/load-phonemizer.ts';
import { voiceMethods } from '../phonemes/voice-methods.ts';

export interface KokoroOptions {
  runtime: string;
  phonemizer: string;
  model: string;
  tokenizer: string;
  /** The voice: one style vector for each length of input. */
  styles: string;
  accent: string;
  sampleRate: number;
  threads: number;
}

const STYLE_SIZE = 256;
/** Sounds that eSpeak writes and Kokoro's English voices know by another symbol. */
const RESPELLED: Record<string, string> = { r: 'ɹ', x: 'k', ɬ: 'l', ʲ: 'j' };

serveInference(async (options: KokoroOptions) => {
  const ort = loadOnnxRuntime(options.runtime);
  const session = await ort.InferenceSession.create(options.model, sessionOptions(options.threads));
  const vocabulary: Record<string, number> = JSON.parse(await readFile(options.tokenizer, 'utf8')).model.vocab;
  const styles = new Float32Array(new Uint8Array(await readFile(options.styles)).buffer);

  return voiceMethods({
    sampleRate: options.sampleRate,
    phonemize: loadPhonemizer(options.phonemizer, options.accent),
    async *synthesize(phonemes) {
      const ids = [...phonemes].flatMap((symbol) => vocabulary[RESPELLED[symbol] ?? symbol] ?? []);
      const style = styles.slice(ids.length * STYLE_SIZE, (ids.length + 1) * STYLE_SIZE);
      const { waveform } = await session.run({
        input_ids: new ort.Tensor('int64', [0, ...ids, 0], [1, ids.length + 2]),
        style: new ort.Tensor('float32', style, [1, STYLE_SIZE]),
        speed: new ort.Tensor('float32', [1]),
      });
      yield waveform?.data as Float32Array;
    },
  });
});
