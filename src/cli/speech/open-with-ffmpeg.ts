import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import type { Recording } from './recording.ts';

/** Resolves once ffmpeg has found sound in the file, so that a bad one is refused before any model loads. */
export async function openWithFfmpeg(path: string): Promise<Recording> {
  // A name is never an option or an address, and a playlist cannot lead ffmpeg to the network.
  const input = ['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`];
  const output = ['-vn', '-ac', '1', '-ar', String(MICROPHONE_RATE), '-f', 'f32le', 'pipe:1'];
  const ffmpeg = spawn('ffmpeg', ['-nostdin', '-hide_banner', '-nostats', ...input, ...output], { windowsHide: true });
  await once(ffmpeg, 'spawn').catch(() => {
    throw new SetupError(`${path} is not an uncompressed WAV file. Install ffmpeg on the PATH to read other formats.`);
  });
  const exited = once(ffmpeg, 'close');
  let log = '';
  let durationMs: number | undefined;
  ffmpeg.stderr.setEncoding('utf8').on('data', (text: string) => {
    log = log.slice(-2000) + text;
    const time = /Duration: (\d+):(\d+):([\d.]+)/.exec(log)?.slice(1);
    durationMs ??= time?.reduce((ms, part) => ms * 60 + Number(part) * 1000, 0);
  });

  async function* decoded(): AsyncGenerator<Float32Array> {
    let rest = Buffer.alloc(0);
    for await (const piece of ffmpeg.stdout) {
      const bytes = Buffer.concat([rest, piece]);
      const whole = bytes.length - (bytes.length % 4);
      rest = bytes.subarray(whole);
      yield new Float32Array(new Uint8Array(bytes.subarray(0, whole)).buffer);
    }
    const [code] = await exited;
    if (code !== 0) throw new SetupError(`ffmpeg could not read sound from ${path}. ${log.trim().split('\n').at(-1)}`);
  }

  const pieces = decoded();
  const first = await pieces.next();
  async function* samples(): AsyncIterable<Float32Array> {
    if (!first.done) yield first.value;
    yield* pieces;
  }
  return { samples: samples(), durationMs: () => durationMs };
}
