import { logMel } from '../../listening/log-mel.ts';
import { type GraphBuilder, graphBuilder, type Value } from '../../onnx/graph-builder.ts';
import { cacheNames, HEAD_SIZE } from '../converted-model.ts';
import type { Weights } from './read-weights.ts';
import { whisperLayers } from './whisper-layers.ts';

/** From audio and a `Window` over it to the keys and values that each decoder layer attends to. */
export function encoderGraph(weights: Weights): GraphBuilder {
  const graph = graphBuilder();
  const { op, input } = graph;
  const { parameter, linear, norm, gelu, project, keyBias, attend, feedForward } = whisperLayers(graph, weights);
  const convolve = (x: Value, name: string, stride: number): Value =>
    gelu(op('Conv', [x, parameter(`${name}.weight`), parameter(`${name}.bias`)], { pads: [1, 1], strides: [stride] }));

  const mel = logMel(graph, input('audio', 'float', [1, 1, 'samples']));
  const sound = op('Transpose', [convolve(convolve(mel, 'encoder.conv1', 1), 'encoder.conv2', 2)], { perm: [0, 2, 1] });
  const positions = input('positions', 'int32', ['keys']);
  const bias = keyBias(positions);
  let x = op('Add', [
    op('Gather', [sound, input('frames', 'int32', ['keys'])], { axis: 1 }),
    op('Gather', [parameter('encoder.embed_positions.weight'), positions]),
  ]);
  for (let index = 0; index < weights.layers; index++) {
    const layer = `encoder.layers.${index}`;
    [x] = attend(x, `${layer}.self_attn`, project(x, layer), { bias });
    x = feedForward(x, layer);
  }
  x = norm(x, 'encoder.layer_norm');

  const byHead = graph.ints(1, -1, weights.heads, HEAD_SIZE);
  for (let index = 0; index < weights.layers; index++) {
    cacheNames(index).forEach((name, part) => {
      const projected = linear(x, `decoder.layers.${index}.encoder_attn.${'kv'[part]}_proj`);
      graph.output(`cross_${name}`, op('Transpose', [op('Reshape', [projected, byHead])], { perm: [0, 2, 1, 3] }));
    });
  }
  return graph;
}
