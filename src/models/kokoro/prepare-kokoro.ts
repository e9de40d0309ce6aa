import { join } from 'node:path';
import { KOKORO_VOICES, OTHER_VOICES } from '../../settings/voices.ts';
import { convertApart } from '../inference/convert-apart.ts';
import type { VoiceSetup } from '../phonemes/start-voice.ts';
import type { ModelStore } from '../store/model-store.ts';
import type { Conversion } from './convert/converter-process.ts';
import { FORMAT_VERSION } from './converted-voice.ts';
import type { InputFiles } from './load-inputs.ts';

const SOURCE = { repo: 'onnx-community/Kokoro-82M-v1.0-ONNX', revision: '1939ad2a8e416c0acfeecc08a694d14ef25f2231' };
export const ORIGINAL = {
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

const convertedName = (voice: string): string => `kokoro-${voice}-${FORMAT_VERSION}`;

/** Whether the voice, or the model that it is made from, is on disk. */
export const hasKokoro = (store: ModelStore, voice: string): boolean =>
  store.has(convertedName(voice)) || store.has(ORIGINAL);

/** The files of a Kokoro voice, downloaded and converted first if need be. */
export async function prepareKokoro({
  store,
  log,
  voice,
}: VoiceSetup): Promise<InputFiles & { runtime: string; folder: string }> {
  const others = Object.values(OTHER_VOICES).flatMap(({ kokoro = {} }) => Object.values(kokoro));
  if (![...KOKORO_VOICES, ...others].includes(voice)) {
    throw new Error(`Kokoro has no voice "${voice}". Set KOKORO_VOICE to one of ${KOKORO_VOICES.join(', ')}.`);
  }
  const accent = ACCENTS[voice.charAt(0)] as string;
  const needs = Promise.all([
    store.file(TOKENIZER, LABEL),
    store.engine('kokoro-voices'),
    store.engine('onnxruntime'),
    store.engine('espeak'),
  ]).then(([tokenizer, voices, runtime, espeak]) => {
    const styles = join(voices, 'node_modules', 'kokoro-js', 'voices', `${voice}.bin`);
    return { runtime, espeak, tokenizer, styles, accent };
  });
  // The original is kept, since every further voice is made from it.
  const converted = store.derive(convertedName(voice), LABEL, async (folder) => {
    const [original, files] = await Promise.all([store.file(ORIGINAL, LABEL), needs]);
    const entry = new URL('./convert/converter-process', import.meta.url);
    await convertApart<Conversion>({ name: 'Kokoro converter', entry, log }, { ...files, original, folder });
  });
  const [shared, folder] = await Promise.all([needs, converted]);
  return { ...shared, folder };
}
