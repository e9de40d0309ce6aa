import { type GraphBuilder, graphBuilder, type Value } from '../onnx/graph-builder.ts';
import { quantizeRows } from '../onnx/quantize.ts';
import { type Tensors, weightLayers } from '../onnx/weight-layers.ts';
import type { Safetensors } from '../safetensors.ts';

const HEADS = 12;
const MATRIX = /(word_embeddings|query|key|value|dense)\.weight$/;

/** An 8-bit BERT encoder: from the `tokens` of one text, and their `positions`, to the `states` of its last layer. */
export async function encoderGraph(file: Safetensors): Promise<GraphBuilder> {
  const layers = [...file.tensors.keys()].filter((name) => name.endsWith('query.weight')).length;
  const weights: Tensors = { floats: new Map(), matrices: new Map() };
  for (const name of file.tensors.keys()) {
    if (name.endsWith('_ids')) continue;
    const { data, shape } = await file.read(name);
    if (MATRIX.test(name)) weights.matrices.set(name, quantizeRows(data, shape[0] as number));
    else weights.floats.set(name, { data, shape });
  }

  const graph = graphBuilder();
  const { op, input } = graph;
  const { parameter, embed, linear, gelu } = weightLayers(graph, weights);
  const addAndNorm = (x: Value, y: Value, name: string): Value =>
    op(
      'LayerNormalization',
      [op('Add', [x, y]), parameter(`${name}.LayerNorm.weight`), parameter(`${name}.LayerNorm.bias`)],
      { epsilon: { float: 1e-12 } },
    );
  const finish = (x: Value, hidden: Value, name: string): Value => addAndNorm(x, linear(hidden, `${name}.dense`), name);

  const place = op('Add', [
    op('Gather', [parameter('embeddings.position_embeddings.weight'), input('positions', 'int32', [1, 'length'])]),
    op('Gather', [parameter('embeddings.token_type_embeddings.weight'), graph.ints(0)]),
  ]);
  let x = addAndNorm(embed(input('tokens', 'int32', [1, 'length']), 'embeddings.word_embeddings'), place, 'embeddings');
  for (let index = 0; index < layers; index++) {
    const layer = `encoder.layer.${index}`;
    const qkv = ['query', 'key', 'value'].map((part) => linear(x, `${layer}.attention.self.${part}`));
    x = finish(x, op('com.microsoft:MultiHeadAttention', qkv, { num_heads: HEADS }), `${layer}.attention.output`);
    x = finish(x, gelu(linear(x, `${layer}.intermediate.dense`)), `${layer}.output`);
  }
  graph.output('states', x);
  return graph;
}
