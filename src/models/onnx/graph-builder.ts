import { open, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  type AttributeProto,
  AttributeType,
  DataType,
  encodeModel,
  type GraphProto,
  type ValueInfoProto,
} from './model-proto.ts';

/** The name of a tensor in a graph. The empty name leaves out an optional input. */
export type Value = string;

/** Numbers are integers, unless wrapped as `{ float }`. */
type Attributes = Record<string, number | number[] | string | { float: number }>;
type Data = Float32Array | Int8Array | Uint8Array | BigInt64Array;

export interface GraphBuilder {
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

/** Windows maps files at multiples of this. */
const MAPPING_BYTES = 65_536;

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

/** Writes an ONNX graph (opset 17, with ONNX Runtime's own operators) as ordinary function calls. */
export function graphBuilder(): GraphBuilder {
  const graph: GraphProto = { name: 'graph', node: [], initializer: [], input: [], output: [], valueInfo: [] };
  let names = 0;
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

  function encode(initializer = graph.initializer): Uint8Array {
    const opsetImport = [
      { domain: '', version: 17 },
      { domain: 'com.microsoft', version: 1 },
    ];
    return encodeModel({ irVersion: 8, opsetImport, graph: { ...graph, initializer } });
  }

  async function save(path: string): Promise<void> {
    const file = await open(`${path}.data`, 'w');
    const initializer = graph.initializer.map((tensor) => ({ ...tensor }));
    let offset = 0;
    try {
      for (const tensor of initializer) {
        const { rawData } = tensor;
        if (!rawData || rawData.length < MAPPING_BYTES) continue;
        const { length } = rawData;
        const padding = new Uint8Array(-length & (MAPPING_BYTES - 1));
        await writeFile(file, [rawData, padding]);
        const place = Object.entries({ location: `${basename(path)}.data`, offset, length });
        tensor.externalData = place.map(([key, value]) => ({ key, value: String(value) }));
        tensor.dataLocation = 1;
        tensor.rawData = undefined;
        offset += length + padding.length;
      }
    } finally {
      await file.close();
    }
    await writeFile(path, encode(initializer));
  }

  return {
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
    encode,
    save,
  };
}
