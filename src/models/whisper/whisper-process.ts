import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime } from '../onnx-runtime.ts';
import type { Transcript } from '../speech.ts';
import { loadNetwork } from './load-network.ts';
import { type TranscribeRequest, transcribe } from './transcribe.ts';

export interface WhisperOptions {
  runtime: string;
  folder: string;
  standIns: number;
}

export type WhisperMethods = {
  transcribe(input: Omit<TranscribeRequest, 'standIns' | 'signal'>, signal: AbortSignal): Promise<Transcript>;
};

serveInference(async ({ runtime, folder, standIns }: WhisperOptions): Promise<WhisperMethods> => {
  const network = await loadNetwork(loadOnnxRuntime(runtime), folder);
  const methods: WhisperMethods = {
    transcribe: (input, signal) => transcribe(network, { ...input, standIns, signal }),
  };
  await methods.transcribe({ audio: new Float32Array(16_000), language: 'en' }, new AbortController().signal);
  return methods;
});
