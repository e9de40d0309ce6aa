import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import { resample } from '../../models/resample.ts';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';
import { WAV_ENCODINGS, type WavLayout, wavLayout } from '../../protocol/wav-layout.ts';
import type { Recording } from './recording.ts';

type Decode = (view: DataView, at: number) => number;

const { pcm: PCM, float: FLOAT, aLaw: A_LAW, muLaw: MU_LAW } = WAV_ENCODINGS;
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

function readLayout(path: string): WavLayout | undefined {
  const file = openSync(path, 'r');
  try {
    return wavLayout(fstatSync(file).size, (target, position) => readSync(file, target, { position }));
  } finally {
    closeSync(file);
  }
}

/** Gives nothing for a file that is not a WAV file of plain or telephone samples. */
export async function openWav(path: string): Promise<Recording | undefined> {
  const layout = readLayout(path);
  if (!layout) return undefined;
  const { encoding, channels, rate, bits, frameBytes, start, bytes } = layout;
  const decode = DECODERS[`${encoding}/${bits}`];
  if (!decode || !channels || frameBytes !== (channels * bits) / 8 || rate < RATES.least || rate > RATES.most) {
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
    samples: resample(mono(decode), rate, MICROPHONE_RATE),
    durationMs: () => (bytes / frameBytes / rate) * 1000,
  };
}
