import { existsSync } from 'node:fs';
import type { Logger } from 'pino';
import { expandHome } from '../../settings/expand-home.ts';
import { startInference } from '../inference/start-inference.ts';
import type { Transcriber } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import type { VoskMethods, VoskOptions } from './vosk-process.ts';

const ADVICE =
  'Unpack one from alphacephei.com/vosk/models, such as vosk-model-small-en-us-0.15, and set VOSK_MODEL to its folder';

/** Vosk in its own child process. Its language is the model's. */
export async function openVosk(setup: { store: ModelStore; log: Logger; folder: string }): Promise<Transcriber> {
  const { store, log, folder } = setup;
  if (!folder) throw new Error(`Vosk needs a model. ${ADVICE}.`);
  const model = expandHome(folder);
  if (!existsSync(model)) throw new Error(`There is no Vosk model at ${model}. ${ADVICE}.`);
  const inference = await startInference<VoskMethods, VoskOptions>({
    name: 'Vosk',
    entry: new URL('./vosk-process', import.meta.url),
    options: { engine: await store.engine('vosk'), model },
    log,
  });
  return {
    transcribe: (audio, _language, signal, partial = false) => inference.call('transcribe', { audio, partial }, signal),
    close: inference.close,
  };
}
