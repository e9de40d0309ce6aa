import { DataType, type GraphProto } from './model-proto.ts';

export interface Weights {
  shape: number[];
  data: Float32Array;
}

/** Looks up a graph's constants by name. Gives nothing for a tensor that is computed, or is not made of floats. */
export function floatWeights({ initializer }: GraphProto): (name: string | undefined) => Weights | undefined {
  const tensors = new Map(initializer.map((tensor) => [tensor.name, tensor]));
  return (name = '') => {
    const { dataType, dims = [], rawData } = tensors.get(name) ?? {};
    if (dataType !== DataType.float || !rawData?.length) return undefined;
    // A copy, since the bytes may lie at any offset in the file.
    return { shape: dims.map(Number), data: new Float32Array(new Uint8Array(rawData).buffer) };
  };
}

/** Reorders a convolution's `[outputs, channels, taps]` into one row of `[taps, channels]` for each output. */
export function rowsOfTaps({ shape: [outputs = 0, channels = 0, taps = 0], data }: Weights): Float32Array {
  const rows = new Float32Array(data.length);
  for (let output = 0, from = 0; output < outputs; output++) {
    for (let channel = 0; channel < channels; channel++) {
      for (let tap = 0; tap < taps; tap++) rows[(output * taps + tap) * channels + channel] = data[from++] as number;
    }
  }
  return rows;
}
