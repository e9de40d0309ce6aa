import { floatWeights, rowsOfTaps, type Weights } from './float-weights.ts';
import { gatherTaps } from './gather-taps.ts';
import type { GraphBuilder, Value } from './graph-builder.ts';
import type { ModelProto, NodeProto } from './model-proto.ts';
import { quantizeRows, transposed } from './quantize.ts';
import { type Rewrite, rewriteModel } from './rewrite-model.ts';

/** Smaller weights save nothing worth their rounding. */
const LEAST_WEIGHTS = 65_536;

const intOf = ({ attribute }: NodeProto, name: string): number | undefined => {
  const found = attribute.find((candidate) => candidate.name === name);
  return found && Number(found.ints?.[0] ?? found.i);
};

function quantizer(builder: GraphBuilder, within: string): Rewrite {
  const { graph } = builder.model;
  const { op, ops, constant, ints } = builder;
  const weightsOf = floatWeights(graph);
  /** Layers may share their weights. */
  const matrices = new Map<string, Value[]>();

  function multiply(x: Value, name: string, outputs: number, rows: () => Float32Array, bias = ''): Value {
    if (!matrices.has(name)) {
      const { values, scales } = quantizeRows(rows(), outputs);
      const matrix = constant(transposed(values, outputs), [values.length / outputs, outputs]);
      matrices.set(name, [matrix, constant(scales, [outputs])]);
    }
    return op('com.microsoft:DynamicQuantizeMatMul', [x, ...(matrices.get(name) as Value[]), '', bias]);
  }

  function convolve(node: NodeProto, weights: Weights): Value {
    const [x = '', name = '', bias] = node.input;
    const [outputs = 0, channels = 0, taps = 0] = weights.shape;
    const pad = intOf(node, 'pads') ?? 0;
    const steps = op('Transpose', [op('Reshape', [x, ints(channels, -1)])]);
    const gathered = gatherTaps(builder, op('Pad', [steps, ints(pad, 0, pad, 0)]), taps, intOf(node, 'dilations'));
    const product = multiply(gathered, name, outputs, () => rowsOfTaps(weights), bias);
    return op('Reshape', [op('Transpose', [product]), ints(1, outputs, -1)]);
  }

  function recur(node: NodeProto): Value[] {
    const [[input, inputScales], [state, stateScales]] = [node.input[1], node.input[2]].map((name) => {
      const { shape, data } = weightsOf(name) as Weights;
      const [directions = 0, gates = 0, width = 0] = shape;
      const { values, scales } = quantizeRows(data, directions * gates);
      const flipped = new Int8Array(values.length);
      for (let at = 0; at < values.length; at += gates * width) {
        flipped.set(transposed(values.subarray(at, at + gates * width), gates), at);
      }
      const zeros = constant(new Int8Array(scales.length), [directions, gates]);
      return [constant(flipped, [directions, width, gates]), [constant(scales, [directions, gates]), zeros]];
    }) as [[Value, Value[]], [Value, Value[]]];
    const rest = [3, 4, 5, 6, 7].map((index) => node.input[index] ?? '');
    const inputs = [node.input[0] as Value, input, state, ...rest, ...inputScales, ...stateScales];
    const results = ops(node.output.length, 'com.microsoft:DynamicQuantizeLSTM', inputs);
    graph.node.at(-1)?.attribute.push(...node.attribute);
    return results;
  }

  return (node) => {
    const [x = '', name = '', bias] = node.input;
    const weights = node.name?.startsWith(within) ? weightsOf(name) : undefined;
    if (!weights || weights.data.length < LEAST_WEIGHTS) return undefined;
    const [height = 0, width = 0] = weights.shape;
    const isPlain = weights.shape.length === 3 && ['group', 'strides'].every((key) => (intOf(node, key) ?? 1) === 1);
    if (node.opType === 'Conv' && isPlain) return [convolve(node, weights)];
    if (node.opType === 'LSTM') return recur(node);
    if (node.opType === 'Gemm' && intOf(node, 'transB')) return [multiply(x, name, height, () => weights.data, bias)];
    if (node.opType !== 'MatMul') return undefined;
    return [multiply(x, name, width, () => rowsOfTaps({ shape: [1, height, width], data: weights.data }))];
  };
}

/**
 * Rewrites the large products, LSTMs and plain 1-D convolutions of a model to work in 8 bits, where the name of the node
 * starts with `within`. For batches of one.
 */
export function quantizeModel(model: ModelProto, within = ''): ModelProto {
  return rewriteModel(model, (builder) => quantizer(builder, within));
}
