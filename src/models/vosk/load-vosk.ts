import { createRequire } from 'node:module';
import { join } from 'node:path';

export interface Word {
  word: string;
  conf: number;
}

/** One stream of speech. */
export interface Recognizer {
  /** Takes more audio, and gives the words of a sentence that it ended. */
  accept(audio: Float32Array): Word[];
  /** The sentence so far, which lags a little behind the audio. */
  partial(): string;
  /** Ends the sentence. Audio after this begins another. */
  finish(): Word[];
  free(): void;
}

interface Library {
  func<Result>(declaration: string): (...args: unknown[]) => Result;
}

const LIBRARIES: Record<string, string[]> = {
  'linux-x64': ['linux-x86_64/libvosk.so'],
  'darwin-x64': ['osx-universal/libvosk.dylib'],
  'darwin-arm64': ['osx-universal/libvosk.dylib'],
  // Windows finds what a library depends on if that is loaded already.
  'win32-x64': ['libwinpthread-1', 'libgcc_s_seh-1', 'libstdc++-6', 'libvosk'].map((name) => `win-x86_64/${name}.dll`),
};

/** Loads libvosk and a model, and gives a maker of recognisers. For child processes only: its calls block. */
export function loadVosk(engineFolder: string, modelFolder: string): () => Recognizer {
  const koffi: { load(path: string): Library } = createRequire(join(engineFolder, 'package.json'))('koffi');
  const machine = `${process.platform}-${process.arch}`;
  const loaded = LIBRARIES[machine]?.map((file) => koffi.load(join(engineFolder, 'node_modules/vosk/lib', file)));
  const vosk = loaded?.at(-1);
  if (!vosk) throw new Error(`Vosk has no build for ${machine}. Set STT_PROVIDER to local.`);

  const newRecognizer = vosk.func('void *vosk_recognizer_new(void *model, float rate)');
  const setWords = vosk.func('void vosk_recognizer_set_words(void *recognizer, int on)');
  const accept = vosk.func<number>('int vosk_recognizer_accept_waveform_f(void *recognizer, const float *data, int n)');
  const result = vosk.func<string>('const char *vosk_recognizer_result(void *recognizer)');
  const partialResult = vosk.func<string>('const char *vosk_recognizer_partial_result(void *recognizer)');
  const finalResult = vosk.func<string>('const char *vosk_recognizer_final_result(void *recognizer)');
  const free = vosk.func('void vosk_recognizer_free(void *recognizer)');

  vosk.func('void vosk_set_log_level(int level)')(-1);
  const model = vosk.func('void *vosk_model_new(const char *folder)')(modelFolder);
  if (!model) throw new Error(`${modelFolder} holds no Vosk model. Set VOSK_MODEL to the folder that has "am" in it.`);
  const wordsIn = (json: string): Word[] => JSON.parse(json).result ?? [];

  return () => {
    const recognizer = newRecognizer(model, 16_000);
    if (!recognizer) throw new Error(`The Vosk model in ${modelFolder} is incomplete. Unpack it again.`);
    setWords(recognizer, 1);
    return {
      accept(audio) {
        const scaled = audio.map((sample) => sample * 32_768);
        const state = accept(recognizer, scaled, scaled.length);
        if (state < 0) throw new Error('Vosk could not decode the audio.');
        return state ? wordsIn(result(recognizer)) : [];
      },
      partial: () => JSON.parse(partialResult(recognizer)).partial ?? '',
      finish: () => wordsIn(finalResult(recognizer)),
      free: () => void free(recognizer),
    };
  };
}
