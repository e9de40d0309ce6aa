import { DataType, type ModelProto, type ValueInfoProto } from './model-proto.ts';

/** The part of a model that computes `outputs` from `inputs` and from any of its own inputs. All are float tensors. */
export function cutModel(model: ModelProto, inputs: string[], outputs: string[]): ModelProto {
  const { graph } = model;
  const needed = new Set(outputs);
  const node = graph.node.toReversed().filter(({ input, output }) => {
    const used = output.some((name) => needed.has(name) && !inputs.includes(name));
    if (used) for (const name of input) needed.add(name);
    return used;
  });
  const isNeeded = ({ name }: { name: string }): boolean => needed.has(name);
  const float = (name: string): ValueInfoProto => ({ name, type: { tensorType: { elemType: DataType.float } } });
  return {
    irVersion: model.irVersion,
    opsetImport: model.opsetImport,
    graph: {
      name: graph.name,
      node: node.reverse(),
      initializer: graph.initializer.filter(isNeeded),
      input: [...graph.input.filter(isNeeded), ...inputs.map(float)],
      output: outputs.map(float),
      valueInfo: [],
    },
  };
}
