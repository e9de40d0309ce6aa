import type { Logger } from 'pino';
import { convertApart } from '../inference/convert-apart.ts';
import type { ModelStore } from '../store/model-store.ts';
import { FORMAT_VERSION } from './converted-model.ts';
import { type WhisperSize, whisperFiles } from './whisper-files.ts';

/** The folder of the converted model. The download, three times its size, is not kept. */
export async function prepareWhisper(store: ModelStore, size: WhisperSize, log: Logger): Promise<string> {
  const files = whisperFiles(size);
  const label = `Whisper ${size}`;
  const converted = await store.derive(`whisper-${size}-v${FORMAT_VERSION}`, label, async (folder) => {
    const generation = await store.file(files.generation, label);
    const vocabulary = await store.file(files.vocabulary, label);
    const weights = await store.file(files.weights, label);
    const entry = new URL('./convert/converter-process', import.meta.url);
    await convertApart({ name: 'Whisper converter', entry, log }, { weights, generation, vocabulary, folder });
  });
  await store.discard(files.weights);
  return converted;
}
