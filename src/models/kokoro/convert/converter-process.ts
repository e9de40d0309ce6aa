import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { serveInference } from '../../inference/serve-inference.ts';
import { cutModel } from '../../onnx/cut-model.ts';
import { decodeModel } from '../../onnx/model-proto.ts';
import { quantizeModel } from '../../onnx/quantize-model.ts';
import { saveOptimized } from '../../onnx/save-optimized.ts';
import { loadOnnxRuntime } from '../../onnx-runtime.ts';
import { FILES } from '../converted-voice.ts';
import { type InputFiles, loadInputs } from '../load-inputs.ts';
import { calibrate } from './calibrate.ts';
import { vocoderGraph } from './vocoder-graph.ts';

export interface Conversion extends InputFiles {
  runtime: string;
  original: string;
  folder: string;
}

/** Most sounds of the language, with the pauses and the range of pitch of a lively reply. */
const SAMPLES = {
  en: 'Oh, good! When the sunshine strikes the rain, it makes a huge bow of color. Shall we go and watch?',
  es: '¡Ah, qué bien! Cuando el sol brilla y llueve mucho, el niño se fija en el arco rojo. ¿Vamos a verlo?',
};

const inDecoder = (node: string): string => `/decoder/decoder/${node}_output_0`;

async function convert({ runtime, original, folder, ...files }: Conversion): Promise<void> {
  const ort = loadOnnxRuntime(runtime);
  const model = decodeModel(await readFile(original));
  const prosody = cutModel(model, [], [inDecoder('Concat'), inDecoder('generator/Squeeze')]);
  await saveOptimized(ort, quantizeModel(prosody), join(folder, FILES.prosody));
  const spectrum = cutModel(model, [inDecoder('generator/Reshape_3')], [inDecoder('generator/Concat_3')]);
  await saveOptimized(ort, spectrum, join(folder, FILES.spectrum));

  const { phonemize, feedsFor } = await loadInputs(ort, files);
  const sample = feedsFor(phonemize(SAMPLES[files.accent === 'es' ? 'es' : 'en']).join(' '));
  const scratch = await mkdtemp(join(folder, 'scratch-'));
  const vocoder = vocoderGraph(await calibrate(ort, model, sample, scratch));
  await saveOptimized(ort, vocoder.model, join(folder, FILES.vocoder));
  await rm(scratch, { recursive: true, maxRetries: 5 });
}

serveInference(async () => ({ convert }));
