import type { GraphBuilder, Value } from './graph-builder.ts';

/** Turns `[time, channels]` into `[time, taps × channels]`, without padding, so that a convolution becomes a product of matrices. */
export function gatherTaps({ op, ints, constant }: GraphBuilder, x: Value, taps: number, dilation = 1): Value {
  if (taps === 1) return x;
  const int = (value: number): Value => constant(BigInt64Array.of(BigInt(value)), []);
  const length = op('Sub', [op('Gather', [op('Shape', [x]), int(0)]), int((taps - 1) * dilation)]);
  const starts = op('Unsqueeze', [op('Range', [int(0), length, int(1)]), ints(1)]);
  const offsets = ints(...Array.from({ length: taps }, (_, tap) => tap * dilation));
  return op('Reshape', [op('Gather', [x, op('Add', [starts, offsets])]), ints(0, -1)]);
}
