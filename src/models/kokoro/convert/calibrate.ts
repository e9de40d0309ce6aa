import { join } from 'node:path';
import type { Tensor } from 'onnxruntime-common';
import { floatWeights, type Weights } from '../../onnx/float-weights.ts';
import { graphBuilder } from '../../onnx/graph-builder.ts';
import type { ModelProto } from '../../onnx/model-proto.ts';
import { type OnnxRuntime, sessionOptions } from '../../onnx-runtime.ts';

/** Kokoro's decoder, and what went through it while it said a sample. A `layer` is a path such as `encode/conv1`. */
export interface Calibration {
  convolution(layer: string): { weights: Weights; bias?: Float32Array };
  /** For each channel that goes into a convolution. */
  levels(layer: string): { least: Float32Array; mean: Float32Array; most: Float32Array };
  /** An instance norm with its style, as a gain and a shift for each channel. */
  norm(layer: string): { gain: Float32Array; shift: Float32Array };
  parameter(name: string): Float32Array;
}

const DECODER = '/decoder/decoder/';
const REDUCTIONS = ['ReduceMin', 'ReduceMean', 'ReduceMax'];

/** Runs the original model once on `feeds`. `scratch` is a folder for a copy of it. */
export async function calibrate(
  ort: OnnxRuntime,
  model: ModelProto,
  feeds: Record<string, Tensor>,
  scratch: string,
): Promise<Calibration> {
  const nodes = model.graph.node.filter(({ name }) => name?.startsWith(DECODER));
  const layerOf = (name = ''): string => name.slice(DECODER.length, name.lastIndexOf('/'));
  const convolutions = new Map(
    nodes.filter(({ opType }) => /^Conv/.test(opType)).map((node) => [layerOf(node.name), node]),
  );
  const { node, initializer } = model.graph;
  const probed = graphBuilder({
    ...model,
    graph: { ...model.graph, node: [...node], initializer: [...initializer], output: [] },
  });
  for (const [layer, { input }] of convolutions) {
    if (layer.includes('istft')) continue;
    for (const step of REDUCTIONS)
      probed.output(`${layer}/${step}`, probed.op(step, [input[0] as string, probed.ints(2)]));
  }
  const makers = new Map(nodes.map((maker) => [maker.output[0], maker]));
  const partsOf = (value = '', type = 'Add'): string[] =>
    makers.get(value)?.opType === type ? (makers.get(value)?.input ?? []) : [];
  // A norm is `gamma × (x − mean) / deviation + beta`. Blocks side by side share steps, so their names cannot be relied on.
  for (const { name, output } of nodes) {
    const [product, beta] = partsOf(output[0]);
    const [gamma, quotient] = partsOf(product, 'Mul');
    const [difference, deviation] = partsOf(quotient, 'Div');
    const [, mean] = partsOf(difference, 'Sub');
    if (!mean) continue;
    for (const [part, value] of Object.entries({ mean, deviation, gamma, beta }))
      probed.output(`${layerOf(name)}/${part}`, value as string);
  }
  const path = join(scratch, 'probed.onnx');
  await probed.save(path);
  const session = await ort.InferenceSession.create(path, sessionOptions(2));
  const results = await session.run(feeds).finally(() => session.release());

  const weightsOf = floatWeights(model.graph);
  const seen = (layer: string, steps: string[]): Float32Array[] =>
    steps.map((step) => results[`${layer}/${step}`]?.data as Float32Array);
  return {
    convolution(layer) {
      const [, weights, bias] = convolutions.get(layer)?.input ?? [];
      return { weights: weightsOf(weights) as Weights, bias: weightsOf(bias)?.data };
    },
    levels(layer) {
      const [least, mean, most] = seen(layer, REDUCTIONS) as [Float32Array, Float32Array, Float32Array];
      return { least, mean, most };
    },
    norm(layer) {
      const [mean, deviation, gamma, beta] = seen(layer, ['mean', 'deviation', 'gamma', 'beta']) as [
        Float32Array,
        Float32Array,
        Float32Array,
        Float32Array,
      ];
      const gain = gamma.map((value, i) => value / (deviation[i] as number));
      return { gain, shift: beta.map((value, i) => value - (gain[i] as number) * (mean[i] as number)) };
    },
    parameter: (name) => (weightsOf(`decoder.decoder.${name}`) as Weights).data,
  };
}
