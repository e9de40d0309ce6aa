import { readFile } from 'node:fs/promises';
import { type OnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { decodeModel, encodeModel, type ModelProto } from './model-proto.ts';
import { saveModel } from './save-model.ts';

/** Does the runtime's rewriting of a graph once, which would otherwise be most of every start. Load it with `readyOptions`. */
export async function saveOptimized(ort: OnnxRuntime, model: ModelProto, path: string): Promise<void> {
  const session = await ort.InferenceSession.create(encodeModel(model), {
    ...sessionOptions(1),
    // The level above it would tie the file to this processor.
    graphOptimizationLevel: 'extended',
    optimizedModelFilePath: path,
  });
  await session.release();
  await saveModel(decodeModel(await readFile(path)), path);
}
