import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime } from '../onnx-runtime.ts';
import type { Transcript } from '../speech.ts';
import { loadNetwork } from './load-network.ts';
import { transcribe } from './transcribe.ts';

export interface WhisperOptions {
  runtime: string;
  folder: string;
  standIns: number;
}

export type WhisperMethods = {
  transcribe(input: { audio: Float32Array; language: string }, signal: AbortSignal): Promise<Transcript>;
};

serveInference(async ({ runtime, folder, standIns }: WhisperOptions): Promise<WhisperMethods> => {
  const network = await loadNetwork(loadOnnxRuntime(runtime), folder);
  const signal = new AbortController().signal;
  await transcribe(network, { audio: new Float32Array(16_000), language: 'en', standIns, signal });
  return { transcribe: (input, signal) => transcribe(network, { ...input, standIns, signal }) };
});
