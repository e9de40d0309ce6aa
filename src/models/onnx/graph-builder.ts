import {
  type AttributeProto,
  AttributeType,
  DataType,
  encodeModel,
  type ModelProto,
  type ValueInfoProto,
} from './model-proto.ts';
import { saveModel } from './save-model.ts';

/** The name of a tensor in a graph. The empty name leaves out an optional input. */
export type Value = string;

/** Numbers are integers, unless wrapped as `{ float }`. */
type Attributes = Record<string, number | number[] | string | { float: number }>;
type Data = Float32Array | Int8Array | Uint8Array | BigInt64Array;

export interface GraphBuilder {
  model: ModelProto;
  /** A string in `dims` names a length that may differ from run to run. */
  input(name: string, type: keyof typeof DataType, dims: (number | string)[]): Value;
  /** Makes a float tensor a result of the graph. */
  output(name: string, value: Value): void;
  constant(data: Data, dims: number[]): Value;
  float(value: number): Value;
  ints(...values: number[]): Value;
  /** `type` is a standard operator, or `domain:Operator`. */
  op(type: string, inputs: Value[], attributes?: Attributes): Value;
  /** As `op`, for an operator with several outputs. */
  ops(outputs: number, type: string, inputs: Value[], attributes?: Attributes): Value[];
  encode(): Uint8Array;
  /** Large constants go to `<path>.data`, which the runtime maps into memory instead of parsing. */
  save(path: string): Promise<void>;
}

function attribute([name, value]: [string, Attributes[string]]): AttributeProto {
  if (typeof value === 'number') return { name, type: AttributeType.int, i: value };
  if (typeof value === 'string') return { name, type: AttributeType.string, s: Buffer.from(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.ints, ints: value };
  return { name, type: AttributeType.float, f: value.float };
}

function dataTypeOf(data: Data): number {
  if (data instanceof Float32Array) return DataType.float;
  if (data instanceof BigInt64Array) return DataType.int64;
  return data instanceof Int8Array ? DataType.int8 : DataType.uint8;
}

function valueInfo(name: string, elemType: number, dims?: (number | string)[]): ValueInfoProto {
  const dim = dims?.map((size) => (typeof size === 'string' ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType, shape: dim && { dim } } } };
}

const emptyModel = (): ModelProto => ({
  irVersion: 8,
  opsetImport: [{ domain: '', version: 17 }],
  graph: { name: 'graph', node: [], initializer: [], input: [], output: [], valueInfo: [] },
});

function withOwnOperators(model: ModelProto): ModelProto {
  const domain = 'com.microsoft';
  const others = model.opsetImport.filter((set) => set.domain !== domain);
  return { irVersion: model.irVersion, graph: model.graph, opsetImport: [...others, { domain, version: 1 }] };
}

/** Writes an ONNX graph as ordinary function calls, or adds to that of `base`. ONNX Runtime's own operators may be used. */
export function graphBuilder(base = emptyModel()): GraphBuilder {
  const { graph } = base;
  const model = withOwnOperators(base);
  // Past any name that an earlier builder gave.
  const taken = [...graph.initializer.map(({ name }) => name), ...graph.node.flatMap(({ output }) => output)];
  let names = taken.reduce((next, name) => Math.max(next, Number(/^v(\d+)$/.exec(name)?.[1] ?? -1) + 1), 0);
  const nextName = (): Value => `v${names++}`;

  function constant(data: Data, dims: number[]): Value {
    const name = nextName();
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    graph.initializer.push({ name, dims, dataType: dataTypeOf(data), rawData });
    return name;
  }

  function ops(outputs: number, type: string, input: Value[], attributes: Attributes = {}): Value[] {
    const [opType = '', domain] = type.split(':').reverse();
    const output = Array.from({ length: outputs }, nextName);
    graph.node.push({ opType, domain, input, output, attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  return {
    model,
    input(name, type, dims): Value {
      graph.input.push(valueInfo(name, DataType[type], dims));
      return name;
    },
    output(name, value): void {
      graph.node.push({ opType: 'Identity', input: [value], output: [name], attribute: [] });
      graph.output.push(valueInfo(name, DataType.float));
    },
    constant,
    float: (value) => constant(Float32Array.of(value), []),
    ints: (...values) => constant(BigInt64Array.from(values, BigInt), [values.length]),
    op: (type, inputs, attributes) => ops(1, type, inputs, attributes)[0] as Value,
    ops,
    encode: () => encodeModel(model),
    save: (path) => saveModel(model, path),
  };
}
