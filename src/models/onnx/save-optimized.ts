import { readFile } from 'node:fs/promises';
import { type OnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { decodeModel, encodeModel, type ModelProto } from './model-proto.ts';
import { saveModel } from './save-model.ts';

/** Does the runtime's rewriting of a graph once, instead of at every start. Load it with `readyOptions`. */
export async function saveOptimized(ort: OnnxRuntime, model: ModelProto, path: string): Promise<void> {
  const session = await ort.InferenceSession.create(encodeModel(model), {
    ...sessionOptions(1),
    // The level above it would tie the file to this processor.
    graphOptimizationLevel: 'extended',
    optimizedModelFilePath: path,
  });
  await session.release();
  const optimized = decodeModel(await readFile(path));
  // On loading, the runtime compares every pair of known shapes in search of buffers to reuse.
  optimized.graph.valueInfo = [];
  for (const { type } of optimized.graph.input) if (type) type.tensorType.shape = undefined;
  await saveModel(optimized, path);
}
