import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveInference } from '../inference/serve-inference.ts';
import { cutModel } from '../onnx/cut-model.ts';
import { decodeModel, type ModelProto } from '../onnx/model-proto.ts';
import { quantizeModel } from '../onnx/quantize-model.ts';
import { saveOptimized } from '../onnx/save-optimized.ts';
import { loadOnnxRuntime } from '../onnx-runtime.ts';
import { fixNoise } from './fix-noise.ts';
import { type PiperConfig, piperConfig } from './piper-config.ts';

export interface Conversion {
  runtime: string;
  model: string;
  config: string;
  folder: string;
}

/** The model, and the name of the frames that its decoder takes. */
async function readVoice(path: string): Promise<{ whole: ModelProto; frames: string }> {
  const bytes = await readFile(path);
  try {
    const whole = decodeModel(bytes);
    const frames = whole.graph.node.find(({ input }) => input[1] === 'dec.conv_pre.weight')?.input[0];
    if (frames) return { whole, frames };
  } catch {}
  throw new Error(`${path} is not a Piper voice. Delete it, or download it again.`);
}

async function readConfig(path: string): Promise<PiperConfig> {
  const text = await readFile(path, 'utf8');
  try {
    return piperConfig.parse(JSON.parse(text));
  } catch {
    throw new Error(`${path} is not the configuration of a Piper voice. Download it again.`);
  }
}

async function convert({ runtime, model, config, folder }: Conversion): Promise<void> {
  await writeFile(join(folder, 'config.json'), JSON.stringify(await readConfig(config)));
  const ort = loadOnnxRuntime(runtime);
  const { whole, frames } = await readVoice(model);
  // The flow is most of the wait for the first sound, and the one part that sounds the same in 8 bits.
  const encoder = quantizeModel(fixNoise(cutModel(whole, [], [frames])), '/flow/');
  await saveOptimized(ort, encoder, join(folder, 'encoder.onnx'));
  await saveOptimized(ort, cutModel(whole, [frames], ['output']), join(folder, 'decoder.onnx'));
}

serveInference(async () => ({ convert }));
