import type { GraphBuilder, Value } from './graph-builder.ts';
import { DataType } from './model-proto.ts';
import { type QuantizedRows, transposed } from './quantize.ts';

/** A checkpoint's tensors by name, with its large matrices rounded to 8 bits. */
export interface Tensors {
  floats: Map<string, { shape: number[]; data: Float32Array }>;
  matrices: Map<string, QuantizedRows>;
}

/** What any transformer is made of. `name` is a module's path in the checkpoint. */
export interface WeightLayers {
  parameter(name: string): Value;
  embed(tokens: Value, name: string): Value;
  /** `linear` with another bias, or none. */
  multiply(x: Value, name: string, bias: Value): Value;
  linear(x: Value, name: string): Value;
  gelu(x: Value): Value;
}

function required<T>(tensors: Map<string, T>, name: string): T {
  const tensor = tensors.get(name);
  if (!tensor) throw new Error(`The model has no tensor "${name}".`);
  return tensor;
}

export function weightLayers({ op, constant }: GraphBuilder, { floats, matrices }: Tensors): WeightLayers {
  function parameter(name: string): Value {
    const { data, shape } = required(floats, name);
    return constant(data, shape);
  }

  function embed(tokens: Value, name: string): Value {
    const { values, scales } = required(matrices, `${name}.weight`);
    const rows = op('Gather', [constant(values, [scales.length, values.length / scales.length]), tokens]);
    const scale = op('Gather', [constant(scales, [scales.length, 1]), tokens]);
    return op('Mul', [op('Cast', [rows], { to: DataType.float }), scale]);
  }

  function multiply(x: Value, name: string, bias: Value): Value {
    const { values, scales } = required(matrices, `${name}.weight`);
    const outputs = scales.length;
    const matrix = constant(transposed(values, outputs), [values.length / outputs, outputs]);
    return op('com.microsoft:DynamicQuantizeMatMul', [x, matrix, constant(scales, [outputs]), '', bias]);
  }

  const linear = (x: Value, name: string): Value =>
    multiply(x, name, floats.has(`${name}.bias`) ? parameter(`${name}.bias`) : '');

  return { parameter, embed, multiply, linear, gelu: (x) => op('com.microsoft:Gelu', [x]) };
}
