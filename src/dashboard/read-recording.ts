import { MAX_RECORDING_MS } from '../protocol/dashboard.ts';
import { MICROPHONE_RATE } from '../protocol/frames.ts';
import { WAV_ENCODINGS, wavLayout } from '../protocol/wav-layout.ts';
import { HttpError } from '../server/http-error.ts';

/** The samples of a 16 kHz mono PCM16 WAV file, from -1 to 1. */
export function readRecording(file: Buffer): Float32Array {
  const layout = wavLayout(file.length, (target, position) => file.copy(target, 0, position));
  if (!layout) throw new HttpError(400, 'The body must be a WAV file: 16 kHz, mono, 16-bit PCM.');
  const { encoding, channels, rate, bits, start, bytes } = layout;
  if (encoding !== WAV_ENCODINGS.pcm || channels !== 1 || rate !== MICROPHONE_RATE || bits !== 16) {
    throw new HttpError(
      400,
      `The WAV file has ${channels} channel(s) of ${bits} bits at ${rate} Hz. Convert it to 16 kHz, mono, 16-bit PCM.`,
    );
  }
  const samples = new Float32Array(bytes >> 1);
  if (samples.length > (MAX_RECORDING_MS * rate) / 1000) {
    throw new HttpError(413, `The recording is longer than ${MAX_RECORDING_MS / 1000} seconds. Send it in parts.`);
  }
  for (let i = 0; i < samples.length; i++) samples[i] = file.readInt16LE(start + i * 2) / 32_768;
  return samples;
}
