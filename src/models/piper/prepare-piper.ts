import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { convertApart } from '../inference/convert-apart.ts';
import type { VoiceSetup } from '../phonemes/start-voice.ts';
import type { ModelStore } from '../store/model-store.ts';
import type { Conversion } from './converter-process.ts';
import { piperFiles } from './piper-files.ts';

const FORMAT_VERSION = 4;
const LABEL = 'the voice';

const preparedName = (voice: string): string => `piper-${voice}-${FORMAT_VERSION}`;

/** Whether a voice of the catalogue is on disk. */
export const hasPiper = (store: ModelStore, voice: string): boolean =>
  store.has(preparedName(voice)) || store.has(piperFiles(voice).model);

/**
 * Gives a folder with the voice's `config.json`, and its model cut in two so that sound can be made a window at a time.
 * `voice` is a name from the catalogue, or the path of the user's own file.
 */
export async function preparePiper({ store, log, voice }: VoiceSetup): Promise<string> {
  const derive = (name: string, sources: () => Promise<[string, string]>): Promise<string> =>
    store.derive(preparedName(name), LABEL, async (folder) => {
      const [[model, config], runtime] = await Promise.all([sources(), store.engine('onnxruntime')]);
      const entry = new URL('./converter-process', import.meta.url);
      await convertApart<Conversion>({ name: 'Piper converter', entry, log }, { runtime, model, config, folder });
    });

  if (isAbsolute(voice)) {
    const paths: [string, string] = [voice, `${voice}.json`];
    const versions = (await Promise.all(paths.map((path) => stat(path)))).map(({ size, mtimeMs }) => [size, mtimeMs]);
    return derive(createHash('sha256').update(`${voice} ${versions}`).digest('hex').slice(0, 12), async () => paths);
  }
  const { model, config } = piperFiles(voice);
  const prepared = await derive(voice, () => Promise.all([store.file(model, LABEL), store.file(config, LABEL)]));
  await store.discard(model);
  return prepared;
}
