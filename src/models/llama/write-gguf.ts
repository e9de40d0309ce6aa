import { writeFile } from 'node:fs/promises';

export type GgufValue = string | boolean | string[] | Int32Array | { u32: number } | { f32: number };

export interface GgufTensor {
  name: string;
  /** Rows first. Matrices are stored as Q8_0, and vectors as they are. */
  shape: number[];
  read(): Promise<Float32Array>;
}

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPE = { f32: 0, q8: 8 };
/** Q8_0 keeps 32 weights as a 16-bit scale and a byte each. */
const BLOCK = 32;
const BLOCK_BYTES = 2 + BLOCK;

const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const u32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const u64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length: number): number => (ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT;

function encode(value: GgufValue): Buffer[] {
  if (typeof value === 'string') return [u32(VALUE_TYPE.string), text(value)];
  if (typeof value === 'boolean') return [u32(VALUE_TYPE.bool), Buffer.of(Number(value))];
  if ('u32' in value) return [u32(VALUE_TYPE.u32), u32(value.u32)];
  if ('f32' in value) return [u32(VALUE_TYPE.f32), bytesOf(Float32Array.of(value.f32))];
  const [type, items] = Array.isArray(value)
    ? [VALUE_TYPE.string, Buffer.concat(value.map(text))]
    : [VALUE_TYPE.i32, bytesOf(value)];
  return [u32(VALUE_TYPE.array), u32(type), u64(value.length), items];
}

/** The bits of the nearest 16-bit float, for a small value that is not negative. */
function halfBits(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent));
}

function quantize(weights: Float32Array): Buffer {
  const bytes = Buffer.alloc((weights.length / BLOCK) * BLOCK_BYTES);
  for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < BLOCK; i++) largest = Math.max(largest, Math.abs(weights[start + i] as number));
    if (largest === 0) continue;
    bytes.writeUInt16LE(halfBits(largest / 127), at);
    const factor = 127 / largest;
    for (let i = 0; i < BLOCK; i++) bytes[at + 2 + i] = Math.floor((weights[start + i] as number) * factor + 0.5);
  }
  return bytes;
}

/** Writes a GGUF file, holding one tensor in memory at a time. */
export async function writeGguf(
  path: string,
  metadata: Record<string, GgufValue>,
  tensors: GgufTensor[],
): Promise<void> {
  const entries = Object.entries(metadata);
  const header = [Buffer.from('GGUF'), u32(VERSION), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) header.push(text(key), ...encode(value));
  let offset = 0;
  for (const { name, shape } of tensors) {
    const count = shape.reduce((product, size) => product * size);
    const [type, size] =
      shape.length > 1 ? [TENSOR_TYPE.q8, (count / BLOCK) * BLOCK_BYTES] : [TENSOR_TYPE.f32, count * 4];
    header.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset));
    offset += size + padding(size);
  }

  async function* sections(): AsyncIterable<Buffer> {
    const padded = (bytes: Buffer): Buffer[] => [bytes, Buffer.alloc(padding(bytes.length))];
    yield* padded(Buffer.concat(header));
    for (const { shape, read } of tensors) yield* padded((shape.length > 1 ? quantize : bytesOf)(await read()));
  }
  await writeFile(path, sections(), { flush: true });
}
