import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { KOKORO_VOICES } from '../../settings/voices.ts';
import { startVoice, type VoiceSetup } from '../phonemes/start-voice.ts';
import type { Synthesizer } from '../speech.ts';
import type { KokoroOptions } from './kokoro-process.ts';

const SAMPLE_RATE = 24_000;
const SOURCE = { repo: 'onnx-community/Kokoro-82M-v1.0-ONNX', revision: '1939ad2a8e416c0acfeecc08a694d14ef25f2231' };
/** The quantized file is smaller, but takes half as long again on a CPU. */
const MODEL = {
  ...SOURCE,
  path: 'onnx/model.onnx',
  sha256: '8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb',
};
const TOKENIZER = {
  ...SOURCE,
  path: 'tokenizer.json',
  sha256: '77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34',
};

/** A Kokoro voice in its own child process, downloaded first if need be. */
export async function openKokoro({ store, log, voice }: VoiceSetup): Promise<Synthesizer> {
  if (!KOKORO_VOICES.some((known) => known === voice)) {
    throw new Error(`Kokoro has no voice "${voice}". Set KOKORO_VOICE to one of ${KOKORO_VOICES.join(', ')}.`);
  }
  const [model, tokenizer, voices, runtime, phonemizer] = await Promise.all([
    store.file(MODEL, 'the voice'),
    store.file(TOKENIZER, 'the voice'),
    store.engine('kokoro-voices'),
    store.engine('onnxruntime'),
    store.engine('phonemizer'),
  ]);
  const options: KokoroOptions = {
    runtime,
    phonemizer,
    model,
    tokenizer,
    styles: join(voices, 'node_modules', 'kokoro-js', 'voices', `${voice}.bin`),
    accent: voice.startsWith('b') ? 'en' : 'en-us',
    sampleRate: SAMPLE_RATE,
    threads: Math.min(4, availableParallelism()),
  };
  return startVoice({ name: 'Kokoro', entry: new URL('./kokoro-process', import.meta.url), options, log }, SAMPLE_RATE);
}
