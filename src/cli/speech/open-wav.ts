import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';
import type { Recording } from './recording.ts';

type Decode = (view: DataView, at: number) => number;

const [PCM, FLOAT, A_LAW, MU_LAW, EXTENSIBLE] = [1, 3, 6, 7, 0xfffe];
const MAX_CHUNKS = 1000;
const RATES = { least: 4000, most: 192_000 };

/** G.711 packs a sign, three bits of exponent and four of mantissa into a byte. */
function telephone(code: number, magnitude: (exponent: number, mantissa: number) => number): number {
  return ((code & 0x80 ? -1 : 1) * magnitude((code >> 4) & 7, code & 15)) / 2 ** 15;
}
const finite = (sample: number): number => (Number.isFinite(sample) ? sample : 0);

const DECODERS: Record<string, Decode> = {
  [`${PCM}/8`]: (view, at) => view.getUint8(at) / 128 - 1,
  [`${PCM}/16`]: (view, at) => view.getInt16(at, true) / 2 ** 15,
  [`${PCM}/24`]: (view, at) => (view.getInt8(at + 2) * 65_536 + view.getUint16(at, true)) / 2 ** 23,
  [`${PCM}/32`]: (view, at) => view.getInt32(at, true) / 2 ** 31,
  [`${FLOAT}/32`]: (view, at) => finite(view.getFloat32(at, true)),
  [`${FLOAT}/64`]: (view, at) => finite(view.getFloat64(at, true)),
  [`${A_LAW}/8`]: (view, at) =>
    telephone(view.getUint8(at) ^ 0xd5, (e, m) => (e ? (m * 16 + 264) << (e - 1) : m * 16 + 8)),
  [`${MU_LAW}/8`]: (view, at) => telephone(view.getUint8(at) ^ 0xff, (e, m) => ((m * 8 + 132) << e) - 132),
};

/** The format chunk, and where the samples lie. */
async function readLayout(path: string): Promise<{ format: Buffer; start: number; bytes: number } | undefined> {
  const file = await open(path);
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  try {
    const { size } = await file.stat();
    if (!/^(RIFF|RF64).{4}WAVE$/s.test((await read(0, 12)).toString('latin1'))) return undefined;
    let format: Buffer | undefined;
    for (let at = 12, count = 0; at + 8 <= size && count < MAX_CHUNKS; count++) {
      const head = await read(at, 8);
      const [name, stated, start] = [head.toString('latin1', 0, 4), head.readUInt32LE(4), at + 8];
      if (name === 'fmt ') format = await read(start, 26);
      // A recorder that writes to a pipe, or is cut off, leaves the size at nothing or at its greatest.
      const bytes = stated === 0 || stated === 0xffff_ffff ? size - start : Math.min(stated, size - start);
      if (name === 'data') return format && { format, start, bytes };
      at = start + stated + (stated % 2);
    }
  } finally {
    await file.close();
  }
}

async function* resampled(pieces: AsyncIterable<Float32Array>, rate: number): AsyncIterable<Float32Array> {
  const { create, ConverterType } = (await import('@alexanderolsen/libsamplerate-js')).default;
  const converter = await create(1, rate, MICROPHONE_RATE, { converterType: ConverterType.SRC_SINC_FASTEST });
  try {
    for await (const piece of pieces) yield converter.full(piece).slice();
    // Pushes out what the filter still holds.
    yield converter.full(new Float32Array(Math.ceil(rate / 100))).slice();
  } finally {
    converter.destroy();
  }
}

/** Gives nothing for a file that is not a WAV file of plain or telephone samples. */
export async function openWav(path: string): Promise<Recording | undefined> {
  const layout = await readLayout(path);
  if (!layout) return undefined;
  const { format, start, bytes } = layout;
  const [channels, rate, bits] = [format.readUInt16LE(2), format.readUInt32LE(4), format.readUInt16LE(14)];
  const decode = DECODERS[`${format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE ? 24 : 0)}/${bits}`];
  const frameBytes = (channels * bits) / 8;
  if (!decode || !channels || frameBytes !== format.readUInt16LE(12) || rate < RATES.least || rate > RATES.most) {
    return undefined;
  }

  async function* mono(sampleAt: Decode): AsyncIterable<Float32Array> {
    if (bytes === 0) return;
    const highWaterMark = frameBytes * 16_384;
    for await (const piece of createReadStream(path, { start, end: start + bytes - 1, highWaterMark })) {
      const view = new DataView(piece.buffer, piece.byteOffset, piece.length);
      const samples = new Float32Array(Math.floor(piece.length / frameBytes));
      for (let frame = 0, at = 0; frame < samples.length; frame++) {
        let sum = 0;
        for (let channel = 0; channel < channels; channel++, at += bits / 8) sum += sampleAt(view, at);
        samples[frame] = sum / channels;
      }
      yield samples;
    }
  }

  return {
    samples: rate === MICROPHONE_RATE ? mono(decode) : resampled(mono(decode), rate),
    durationMs: () => (bytes / frameBytes / rate) * 1000,
  };
}
