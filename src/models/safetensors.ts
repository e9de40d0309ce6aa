import { open } from 'node:fs/promises';
import { z } from 'zod';

export interface TensorInfo {
  dtype: string;
  shape: number[];
}

export interface Safetensors extends AsyncDisposable {
  readonly tensors: ReadonlyMap<string, TensorInfo>;
  /** Reads one tensor from the disk, widened to 32 bits. */
  read(name: string): Promise<{ shape: number[]; data: Float32Array }>;
  close(): Promise<void>;
}

const count = z.int().min(0);
const entries = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }),
);

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

function halfToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent ? sign * (1 + fraction) * 2 ** (exponent - 15) : sign * fraction * 2 ** -14;
}

function widenHalves(buffer: ArrayBuffer): Float32Array {
  const table = Float32Array.from({ length: 0x10000 }, (_, bits) => halfToFloat(bits));
  const halves = new Uint16Array(buffer);
  const floats = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) floats[i] = table[halves[i] as number] as number;
  return floats;
}

function widenBrainFloats(buffer: ArrayBuffer): Float32Array {
  const words = new Uint32Array(new Uint16Array(buffer));
  for (let i = 0; i < words.length; i++) words[i] = (words[i] as number) << 16;
  return new Float32Array(words.buffer);
}

const WIDEN: Record<string, (buffer: ArrayBuffer) => Float32Array> = {
  F32: (buffer) => new Float32Array(buffer),
  F16: widenHalves,
  BF16: widenBrainFloats,
};

function tensorsIn(header: string): z.output<typeof entries> | undefined {
  try {
    const { __metadata__, ...tensors } = JSON.parse(header);
    return entries.parse(tensors);
  } catch {
    return undefined;
  }
}

/** Opens a `.safetensors` file, reading only its header. */
export async function openSafetensors(path: string): Promise<Safetensors> {
  const file = await open(path);
  const close = (): Promise<void> => file.close();
  const damaged = (how: string): Error => new Error(`${path} ${how}. Delete it, and download it again.`);

  async function bytesAt(position: number, length: number): Promise<ArrayBuffer> {
    if (position + length > (await file.stat()).size) throw damaged('is cut short');
    const bytes = new Uint8Array(length);
    await file.read(bytes, 0, length, position);
    return bytes.buffer;
  }

  try {
    const headerBytes = Number(new DataView(await bytesAt(0, 8)).getBigUint64(0, true));
    const listed = headerBytes <= MAX_HEADER_BYTES && tensorsIn(Buffer.from(await bytesAt(8, headerBytes)).toString());
    if (!listed) throw damaged('is not a safetensors file');
    const tensors = new Map(Object.entries(listed));

    async function read(name: string): ReturnType<Safetensors['read']> {
      const entry = tensors.get(name);
      if (!entry) throw new Error(`${path} has no tensor "${name}".`);
      const widen = WIDEN[entry.dtype];
      if (!widen) throw new Error(`The tensor "${name}" is ${entry.dtype}; only F32, F16 and BF16 can be read.`);
      const [start, end] = entry.data_offsets;
      const bytes = entry.shape.reduce((size, length) => size * length, entry.dtype === 'F32' ? 4 : 2);
      if (end - start !== bytes) throw damaged(`is damaged at the tensor "${name}"`);
      return { shape: entry.shape, data: widen(await bytesAt(8 + headerBytes + start, bytes)) };
    }
    return { tensors, read, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
