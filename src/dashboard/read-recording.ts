import { MAX_RECORDING_MS } from '../protocol/dashboard.ts';
import { MICROPHONE_RATE } from '../protocol/frames.ts';
import { HttpError } from '../server/http-error.ts';

const PCM_FORMATS = [1, 0xfffe];
const MAX_CHUNKS = 100;

function chunksOf(file: Buffer): Map<string, Buffer> {
  const chunks = new Map<string, Buffer>();
  for (let at = 12, count = 0; at + 8 <= file.length && count < MAX_CHUNKS; count++) {
    // A recorder that writes to a pipe states too great a size, and the chunk then runs to the end.
    const size = file.readUInt32LE(at + 4);
    chunks.set(file.toString('latin1', at, at + 4), file.subarray(at + 8, at + 8 + size));
    at += 8 + size + (size % 2);
  }
  return chunks;
}

/** The samples of a 16 kHz mono PCM16 WAV file, from -1 to 1. */
export function readRecording(file: Buffer): Float32Array {
  const { 'fmt ': format, data } = Object.fromEntries(chunksOf(file));
  if (!/^RIFF.{4}WAVE$/s.test(file.toString('latin1', 0, 12)) || !format || format.length < 16 || !data) {
    throw new HttpError(400, 'The body must be a WAV file: 16 kHz, mono, 16-bit PCM.');
  }
  const [channels, rate, bits] = [format.readUInt16LE(2), format.readUInt32LE(4), format.readUInt16LE(14)];
  if (!PCM_FORMATS.includes(format.readUInt16LE(0)) || channels !== 1 || rate !== MICROPHONE_RATE || bits !== 16) {
    throw new HttpError(
      400,
      `The WAV file has ${channels} channel(s) of ${bits} bits at ${rate} Hz. Convert it to 16 kHz, mono, 16-bit PCM.`,
    );
  }
  const samples = new Float32Array(data.length >> 1);
  if (samples.length > (MAX_RECORDING_MS * rate) / 1000) {
    throw new HttpError(413, `The recording is longer than ${MAX_RECORDING_MS / 1000} seconds. Send it in parts.`);
  }
  for (let i = 0; i < samples.length; i++) samples[i] = data.readInt16LE(i * 2) / 32_768;
  return samples;
}
