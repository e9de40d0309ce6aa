import { open } from 'node:fs/promises';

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

interface Entry extends TensorInfo {
  data_offsets: [number, number];
}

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

/** Opens a `.safetensors` file, reading only its header. */
export async function openSafetensors(path: string): Promise<Safetensors> {
  const file = await open(path);
  const close = (): Promise<void> => file.close();

  async function bytesAt(position: number, length: number): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, position);
    if (bytesRead < length) throw new Error(`${path} is cut short. Delete it, and download it again.`);
    return bytes.buffer;
  }

  try {
    const headerBytes = Number(new DataView(await bytesAt(0, 8)).getBigUint64(0, true));
    if (headerBytes > MAX_HEADER_BYTES) throw new Error(`${path} is not a safetensors file.`);
    const tensors = new Map<string, Entry>(
      Object.entries(JSON.parse(Buffer.from(await bytesAt(8, headerBytes)).toString())),
    );
    tensors.delete('__metadata__');

    async function read(name: string): ReturnType<Safetensors['read']> {
      const entry = tensors.get(name);
      if (!entry) throw new Error(`${path} has no tensor "${name}".`);
      const widen = WIDEN[entry.dtype];
      if (!widen) throw new Error(`The tensor "${name}" is ${entry.dtype}; only F32, F16 and BF16 can be read.`);
      const [start, end] = entry.data_offsets;
      return { shape: entry.shape, data: widen(await bytesAt(8 + headerBytes + start, end - start)) };
    }
    return { tensors, read, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
