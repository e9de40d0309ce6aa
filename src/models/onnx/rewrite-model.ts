import { type GraphBuilder, graphBuilder, type Value } from './graph-builder.ts';
import type { ModelProto, NodeProto } from './model-proto.ts';

/** Gives what is to stand for a node's outputs, or nothing to keep the node. */
export type Rewrite = (node: NodeProto) => Value[] | undefined;

/** A copy of a model in which some nodes are replaced. */
export function rewriteModel(original: ModelProto, prepare: (builder: GraphBuilder) => Rewrite): ModelProto {
  const { node, initializer } = original.graph;
  const builder = graphBuilder({
    ...original,
    graph: { ...original.graph, node: [...node], initializer: [...initializer] },
  });
  const { graph } = builder.model;
  graph.node = [];
  const rewrite = prepare(builder);
  for (const old of node) {
    const results = rewrite(old);
    if (!results) graph.node.push(old);
    for (const [index, result] of results?.entries() ?? []) {
      graph.node.push({ opType: 'Identity', input: [result], output: [old.output[index] as Value], attribute: [] });
    }
  }
  return builder.model;
}
