import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createResampler } from '../../src/protocol/create-resampler.ts';
import { MICROPHONE_RATE } from '../../src/protocol/frames.ts';
import { scratchHome } from '../start-process.ts';
import type { Site } from './open-site.ts';

export interface Speech {
  samples: Float32Array;
  wav: Buffer;
  path: string;
}

const HEADER_BYTES = 44;
const RATE_AT = 24;
const DATA_SIZE_AT = 40;

/** Beckon's own voice saying this, at the microphone's rate and with no silence at its end. */
export async function recordSpeech(site: Site, text: string): Promise<Speech> {
  const spoken = Buffer.from(await site.call('POST /api/speech', { body: { text } }));
  const pcm = new Int16Array(Uint8Array.from(spoken.subarray(HEADER_BYTES)).buffer);
  const all = createResampler(
    spoken.readUInt32LE(RATE_AT),
    MICROPHONE_RATE,
  )(Float32Array.from(pcm, (at) => at / 2 ** 16));
  const samples = all.slice(0, all.findLastIndex((sample) => Math.abs(sample) > 0.005) + 1);
  const data = Buffer.from(Int16Array.from(samples, (sample) => sample * 2 ** 15).buffer);
  const wav = Buffer.concat([spoken.subarray(0, HEADER_BYTES), data]);
  wav.writeUInt32LE(MICROPHONE_RATE, RATE_AT);
  wav.writeUInt32LE(data.length, DATA_SIZE_AT);
  const path = join(scratchHome(), 'speech.wav');
  writeFileSync(path, wav);
  return { samples, wav, path };
}
