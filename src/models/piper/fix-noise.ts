import type { ModelProto } from '../onnx/model-proto.ts';
import { rewriteModel } from '../onnx/rewrite-model.ts';

/** Six seconds of frames. */
const STEPS = 512;
const MOST_CHANNELS = 256;

/** Normally distributed, by the Box–Muller transform of a fixed sequence. */
function normalNoise(length: number): Float32Array {
  let state = 1;
  function uniform(): number {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  return Float32Array.from({ length }, () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()));
}

/** Replaces a voice's random numbers by a table, so that a phrase always sounds the same and a fault can be heard again. */
export function fixNoise(model: ModelProto): ModelProto {
  return rewriteModel(model, ({ op, constant, ints }) => {
    const table = constant(normalNoise(MOST_CHANNELS * STEPS), [1, MOST_CHANNELS, STEPS]);
    return ({ opType, input }) => {
      if (opType !== 'RandomNormalLike') return undefined;
      const shape = op('Shape', input);
      const repeats = op('Add', [op('Div', [shape, ints(2, MOST_CHANNELS + 1, STEPS)]), ints(1)]);
      return [op('Slice', [op('Tile', [table, repeats]), ints(0, 0, 0), shape])];
    };
  });
}
