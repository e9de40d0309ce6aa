import { join } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-common';
import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime, readyOptions } from '../onnx-runtime.ts';
import { loadPhonemizer } from '../phonemes/load-phonemizer.ts';
import { type VoiceOptions, voiceMethods } from '../phonemes/voice-methods.ts';
import { decodeInWindows } from './decode-in-windows.ts';
import type { PiperConfig } from './piper-config.ts';

export interface PiperOptions extends VoiceOptions {
  config: PiperConfig;
}

serveInference(async (setup: PiperOptions) => {
  const { runtime, espeak, folder, threads, config } = setup;
  const ort = loadOnnxRuntime(runtime);
  const encoder = await ort.InferenceSession.create(join(folder, 'encoder.onnx'), readyOptions(threads));
  const decoder = await ort.InferenceSession.create(join(folder, 'decoder.onnx'), readyOptions(threads));
  const { noise_scale, length_scale, noise_w } = config.inference;
  const scales = new ort.Tensor('float32', [noise_scale, length_scale, noise_w]);

  /** A model of several speakers speaks as its first. */
  async function run(session: InferenceSession, feeds: Record<string, Tensor>): Promise<Tensor> {
    if (session.inputNames.includes('sid')) feeds.sid = new ort.Tensor('int64', [0]);
    return Object.values(await session.run(feeds))[0] as Tensor;
  }

  /** As in training: a start mark, a pad after every symbol, and an end mark. */
  function idsOf(phonemes: string): number[] {
    const known = [...phonemes.normalize('NFD')].filter((symbol) => config.phoneme_id_map[symbol]);
    return [...['^', ...known].join('_'), '_', '$'].flatMap((symbol) => config.phoneme_id_map[symbol] ?? []);
  }

  return voiceMethods(setup, {
    modelRate: config.audio.sample_rate,
    phonemize: await loadPhonemizer(espeak, config.espeak.voice),
    async *synthesize(phonemes) {
      const ids = idsOf(phonemes);
      const input = new ort.Tensor('int64', ids, [1, ids.length]);
      const frames = await run(encoder, { input, input_lengths: new ort.Tensor('int64', [ids.length]), scales });
      const channels = frames.dims[1] as number;
      yield* decodeInWindows(frames.data as Float32Array, channels, async (window) => {
        const tensor = new ort.Tensor('float32', window, [1, channels, window.length / channels]);
        return (await run(decoder, { [decoder.inputNames.at(-1) as string]: tensor })).data as Float32Array;
      });
    },
  });
});
