import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { serveInference } from '../../inference/serve-inference.ts';
import { cutModel } from '../../onnx/cut-model.ts';
import { decodeModel } from '../../onnx/model-proto.ts';
import { quantizeModel } from '../../onnx/quantize-model.ts';
import { saveModel } from '../../onnx/save-model.ts';
import { loadOnnxRuntime } from '../../onnx-runtime.ts';
import { FILES } from '../converted-voice.ts';
import { type InputFiles, loadInputs } from '../load-inputs.ts';
import { calibrate } from './calibrate.ts';
import { vocoderGraph } from './vocoder-graph.ts';

export interface ConverterOptions extends InputFiles {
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

serveInference(async ({ runtime, original, folder, ...files }: ConverterOptions) => {
  const ort = loadOnnxRuntime(runtime);
  const model = decodeModel(await readFile(original));
  const prosody = cutModel(model, [], [inDecoder('Concat'), inDecoder('generator/Squeeze')]);
  await saveModel(quantizeModel(prosody), join(folder, FILES.prosody));
  const spectrum = cutModel(model, [inDecoder('generator/Reshape_3')], [inDecoder('generator/Concat_3')]);
  await saveModel(spectrum, join(folder, FILES.spectrum));

  const { phonemize, feedsFor } = await loadInputs(ort, files);
  const sample = feedsFor(phonemize(SAMPLES[files.accent === 'es' ? 'es' : 'en']).join(' '));
  // Windows cannot delete a file that is still mapped, so the scratch copy goes last.
  const scratch = await mkdtemp(join(folder, 'scratch-'));
  await vocoderGraph(await calibrate(ort, model, sample, scratch)).save(join(folder, FILES.vocoder));
  await rm(scratch, { recursive: true, maxRetries: 5 });
  return {};
});
