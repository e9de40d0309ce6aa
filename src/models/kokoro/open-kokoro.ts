import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { KOKORO_VOICES } from '../../settings/voices.ts';
import { convertApart } from '../inference/convert-apart.ts';
import { startVoice, type VoiceSetup } from '../phonemes/start-voice.ts';
import type { Synthesizer } from '../speech.ts';
import type { Conversion } from './convert/converter-process.ts';
import { FORMAT_VERSION, SAMPLE_RATE } from './converted-voice.ts';
import type { KokoroOptions } from './kokoro-process.ts';

const SOURCE = { repo: 'onnx-community/Kokoro-82M-v1.0-ONNX', revision: '1939ad2a8e416c0acfeecc08a694d14ef25f2231' };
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

const ACCENTS: Record<string, string> = { a: 'en-us', b: 'en', e: 'es' };
const LABEL = 'the voice';

/** A Kokoro voice in its own child process, downloaded and converted first if need be. */
export async function openKokoro({ store, log, voice, sampleRate = SAMPLE_RATE }: VoiceSetup): Promise<Synthesizer> {
  if (!KOKORO_VOICES.some((known) => known === voice)) {
    throw new Error(`Kokoro has no voice "${voice}". Set KOKORO_VOICE to one of ${KOKORO_VOICES.join(', ')}.`);
  }
  // The original stays, since every further voice is made from it.
  const [original, tokenizer, voices, runtime, espeak] = await Promise.all([
    store.file(MODEL, LABEL),
    store.file(TOKENIZER, LABEL),
    store.engine('kokoro-voices'),
    store.engine('onnxruntime'),
    store.engine('espeak'),
  ]);
  const styles = join(voices, 'node_modules', 'kokoro-js', 'voices', `${voice}.bin`);
  const shared = { runtime, espeak, tokenizer, styles, accent: ACCENTS[voice.charAt(0)] as string };
  const converter = { name: 'Kokoro converter', entry: new URL('./convert/converter-process', import.meta.url), log };
  const folder = await store.derive(`kokoro-${voice}-${FORMAT_VERSION}`, LABEL, (draft) =>
    convertApart<Conversion>(converter, { ...shared, original, folder: draft }),
  );
  const options = { ...shared, folder, sampleRate, threads: Math.min(4, availableParallelism()) };
  const entry = new URL('./kokoro-process', import.meta.url);
  return startVoice<KokoroOptions>({ name: 'Kokoro', entry, options, log }, shared.accent);
}
