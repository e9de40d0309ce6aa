import type { GraphBuilder, Value } from '../../onnx/graph-builder.ts';
import { type WeightLayers, weightLayers } from '../../onnx/weight-layers.ts';
import type { Weights } from './read-weights.ts';

/** What the encoder and the decoder are both made of. `name` is a module's path in the checkpoint. */
export interface WhisperLayers extends WeightLayers {
  norm(x: Value, name: string): Value;
  /** The queries, keys and values of a layer's self-attention. */
  project(x: Value, layer: string): Value[];
  /** Declares the graph's `bias` input, one number a key, and repeats it for each of the query `positions`. */
  keyBias(positions: Value): Value;
  /** Adds attention to `x`. With a `past`, it is causal, and the grown keys and values follow in the result. */
  attend(x: Value, name: string, qkv: Value[], context: { bias: Value } | { past: Value[] }): [Value, ...Value[]];
  feedForward(x: Value, layer: string): Value;
}

export function whisperLayers(graph: GraphBuilder, weights: Weights): WhisperLayers {
  const { op, ops } = graph;
  const layers = weightLayers(graph, weights);
  const { parameter, multiply, linear, gelu } = layers;

  /**
   * The runtime rounds all rows of an input to one 8-bit scale. A few positions of the encoder's hidden layers are
   * far larger than the rest, and would round those away, so each row is brought to the same size first.
   */
  function levelledLinear(x: Value, name: string): Value {
    const size = op('Max', [op('ReduceMax', [x], { axes: [-1] }), graph.float(1)]);
    const product = multiply(op('Mul', [x, op('Reciprocal', [size])]), name, '');
    return op('Add', [op('Mul', [product, size]), parameter(`${name}.bias`)]);
  }

  const norm = (x: Value, name: string): Value =>
    op('LayerNormalization', [x, parameter(`${name}.weight`), parameter(`${name}.bias`)]);

  return {
    ...layers,
    norm,
    project(x, layer): Value[] {
      const normal = norm(x, `${layer}.self_attn_layer_norm`);
      return ['q', 'k', 'v'].map((part) => linear(normal, `${layer}.self_attn.${part}_proj`));
    },
    keyBias(positions): Value {
      const shape = op('Concat', [graph.ints(1, 1), op('Shape', [positions]), graph.ints(1)], { axis: 0 });
      return op('Expand', [graph.input('bias', 'float', ['keys']), shape]);
    },
    attend(x, name, qkv, context): [Value, ...Value[]] {
      const causal = 'past' in context;
      const inputs = [...qkv, '', '', ...(causal ? ['', ...context.past] : [context.bias])];
      const attributes = { num_heads: weights.heads, unidirectional: Number(causal) };
      const [attended, ...cache] = ops(causal ? 3 : 1, 'com.microsoft:MultiHeadAttention', inputs, attributes);
      return [op('Add', [x, linear(attended as Value, `${name}.out_proj`)]), ...cache];
    },
    feedForward(x, layer): Value {
      const hidden = gelu(linear(norm(x, `${layer}.final_layer_norm`), `${layer}.fc1`));
      return op('Add', [x, (layer.startsWith('encoder') ? levelledLinear : linear)(hidden, `${layer}.fc2`)]);
    },
  };
}
