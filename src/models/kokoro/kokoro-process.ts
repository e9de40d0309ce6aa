import { join } from 'node:path';
import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime, readyOptions } from '../onnx-runtime.ts';
import { growingWindows } from '../phonemes/growing-windows.ts';
import { type VoiceOptions, voiceMethods } from '../phonemes/voice-methods.ts';
import { FILES, FRAME_SIZE, SAMPLE_RATE } from './converted-voice.ts';
import { type InputFiles, loadInputs } from './load-inputs.ts';
import { loadVocoder } from './load-vocoder.ts';

export type KokoroOptions = VoiceOptions & InputFiles;

/** Enough speech to play while the next window is made. */
const FIRST_WINDOW_FRAMES = 5;
/** The most frames of breath that the first window also takes in. */
const MAX_BREATH_FRAMES = 4;
/** Bounds the time that a cancellation waits, and the memory that is kept for the work. */
const MAX_WINDOW_FRAMES = 24;
/** A slow processor needs half a window's playing time to make it, so one twice as long would come late. */
const GROWTH = 1.5;
/** Frames of less energy make no sound. Kokoro puts 300 ms of them before a phrase and 500 after it. */
const SILENCE = -9;

serveInference(async (setup: KokoroOptions) => {
  const { runtime, folder, threads } = setup;
  const ort = loadOnnxRuntime(runtime);
  const options = readyOptions(threads);
  const prosody = await ort.InferenceSession.create(join(folder, FILES.prosody), options);
  const vocode = await loadVocoder(ort, folder, options);
  const { phonemize, feedsFor } = await loadInputs(ort, setup);

  return voiceMethods(setup, {
    modelRate: SAMPLE_RATE,
    phonemize,
    async *synthesize(phonemes) {
      const results = await prosody.run(feedsFor(phonemes));
      const [frames, tone] = prosody.outputNames.map((name) => results[name]?.data) as [Float32Array, Float32Array];
      const energy = frames.subarray(-frames.length / FRAME_SIZE);
      const sounds = (value: number): boolean => value > SILENCE;
      const [from, to] = [Math.max(0, energy.findIndex(sounds)), energy.findLastIndex(sounds) + 1];
      const breath = energy.subarray(from, from + MAX_BREATH_FRAMES).filter((value) => value < 0).length;
      for (const [start, end] of growingWindows(from, to, FIRST_WINDOW_FRAMES + breath, MAX_WINDOW_FRAMES, GROWTH)) {
        yield await vocode({ frames, tone }, start, end);
      }
    },
  });
});
