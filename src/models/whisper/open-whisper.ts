import type { Logger } from 'pino';
import { startInference } from '../inference/start-inference.ts';
import type { Transcriber } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import { prepareWhisper } from './prepare-whisper.ts';
import type { WhisperSize } from './whisper-files.ts';
import type { WhisperMethods, WhisperOptions } from './whisper-process.ts';

export interface WhisperSetup {
  store: ModelStore;
  log: Logger;
  size: WhisperSize;
}

/** The size of each model's sparse window. The smallest model repeats itself unless it hears more of the padding. */
const STAND_INS: Record<WhisperSize, number> = { tiny: 640, base: 96, small: 96 };

/** Whisper in its own child process, downloaded and converted first if need be. */
export async function openWhisper({ store, log, size }: WhisperSetup): Promise<Transcriber> {
  const [runtime, folder] = await Promise.all([store.engine('onnxruntime'), prepareWhisper(store, size, log)]);
  const inference = await startInference<WhisperMethods, WhisperOptions>({
    name: 'Whisper',
    entry: new URL('./whisper-process', import.meta.url),
    options: { runtime, folder, standIns: STAND_INS[size] },
    log,
  });
  return {
    transcribe: (audio, language, signal, partial) =>
      inference.call('transcribe', { audio, language, partial }, signal),
    close: inference.close,
  };
}
