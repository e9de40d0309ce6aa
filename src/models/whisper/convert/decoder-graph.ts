import { type GraphBuilder, graphBuilder, type Value } from '../../onnx/graph-builder.ts';
import { cacheNames, HEAD_SIZE } from '../converted-model.ts';
import type { Weights } from './read-weights.ts';
import { whisperLayers } from './whisper-layers.ts';

/** From new tokens, and the cache of those before them, to logits for each new token and the grown cache. */
export function decoderGraph(weights: Weights): GraphBuilder {
  const graph = graphBuilder();
  const { op, input } = graph;
  const { parameter, embed, linear, norm, project, keyBias, attend, feedForward } = whisperLayers(graph, weights);
  const cacheInputs = (kind: string, index: number, length: string): Value[] =>
    cacheNames(index).map((name) => input(`${kind}_${name}`, 'float', [1, weights.heads, length, HEAD_SIZE]));

  const positions = input('positions', 'int32', ['new']);
  const bias = keyBias(positions);
  let x = op('Add', [
    embed(input('tokens', 'int32', [1, 'new']), 'decoder.embed_tokens'),
    op('Gather', [parameter('decoder.embed_positions.weight'), positions]),
  ]);
  for (let index = 0; index < weights.layers; index++) {
    const layer = `decoder.layers.${index}`;
    const past = cacheInputs('past', index, 'old');
    const [attended, ...grown] = attend(x, `${layer}.self_attn`, project(x, layer), { past });
    for (const [part, name] of cacheNames(index).entries()) graph.output(`next_${name}`, grown[part] as Value);
    const query = linear(norm(attended, `${layer}.encoder_attn_layer_norm`), `${layer}.encoder_attn.q_proj`);
    [x] = attend(attended, `${layer}.encoder_attn`, [query, ...cacheInputs('cross', index, 'keys')], { bias });
    x = feedForward(x, layer);
  }
  graph.output('logits', linear(norm(x, 'decoder.layer_norm'), 'decoder.embed_tokens'));
  return graph;
}
