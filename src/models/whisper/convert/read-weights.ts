import { quantizeRows } from '../../onnx/quantize.ts';
import type { Tensors } from '../../onnx/weight-layers.ts';
import { openSafetensors } from '../../safetensors.ts';
import { HEAD_SIZE } from '../converted-model.ts';

/** Tensors go by their names in the checkpoint, without the leading `model.`. */
export interface Weights extends Tensors {
  layers: number;
  heads: number;
}

const MATRIX = /(_proj|fc\d|embed_tokens)\.weight$/;

/** Rounds each matrix as it is read, so that the checkpoint is never in memory whole. */
export async function readWeights(path: string): Promise<Weights> {
  const floats: Weights['floats'] = new Map();
  const matrices: Weights['matrices'] = new Map();
  const file = await openSafetensors(path);
  try {
    for (const key of file.tensors.keys()) {
      const name = key.replace(/^model\./, '');
      const tensor = await file.read(key);
      if (MATRIX.test(name)) matrices.set(name, quantizeRows(tensor.data, tensor.shape[0] as number));
      else floats.set(name, tensor);
    }
  } finally {
    await file.close();
  }
  const width = floats.get('encoder.layer_norm.weight')?.data.length;
  if (!width) throw new Error(`${path} is not a Whisper model. Delete it, and it will be downloaded again.`);
  const layers = [...matrices.keys()].filter((name) => /^encoder.*fc1/.test(name)).length;
  return { layers, heads: width / HEAD_SIZE, floats, matrices };
}
