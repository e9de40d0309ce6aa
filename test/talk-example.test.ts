import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { scratchFolder } from './support/folders.ts';
import { readWav } from './support/wav.ts';

/** 200 ms of 48 kHz stereo floats: 440 Hz on the left, and on the right a tone that 16 kHz cannot carry. */
function stereoWav() {
  const samples = Float32Array.from({ length: 19_200 }, (_, i) =>
    Math.sin((2 * Math.PI * (i % 2 ? 15_000 : 440) * (i >> 1)) / 48_000),
  );
  const header = Buffer.from(
    'RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x03\0\x02\0\x80\xbb\0\0\0\0\0\0\x08\0\x20\0data....',
    'latin1',
  );
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

/** Runs the example against a socket that sends `events` once it has had ten frames. */
async function talk(question, events = []) {
  const server = createServer((_, response) => response.end('{"audio_ready": true, "voice": true, "models": {}}'));
  const frames = [];
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data, binary) => {
      if (binary && frames.push(data) === 10) for (const event of events) socket.send(JSON.stringify(event));
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const home = scratchFolder();
  mkdirSync(join(home, '.yumii'));
  writeFileSync(join(home, '.yumii/backend.port'), String(server.address().port));
  writeFileSync(join(home, 'question.wav'), question);
  const args = [join(import.meta.dirname, '../examples/talk.ts'), 'question.wav'];
  const options = { cwd: home, env: { ...process.env, HOME: home, USERPROFILE: home } };
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({
        code: error?.code ?? 0,
        stdout,
        stderr,
        heard: Buffer.concat(frames),
        answer: join(home, 'answer.wav'),
      }),
    );
  });
}

const reply = (text, samples) => [
  { type: 'thinking_start' },
  { type: 'audio_start', text, sampleRate: 22_050 },
  { type: 'caption', text },
  { type: 'audio_chunk', data: Buffer.from(Int16Array.from(samples).buffer).toString('base64') },
];

test('it sends clean 16 kHz mono, and saves the answer that was not interrupted', async () => {
  const events = [
    ...reply('Too soon.', [1]),
    { type: 'interrupt' },
    ...reply('Hello.', [16384, -8192]),
    { type: 'audio_end' },
  ];
  const { code, stdout, heard, answer } = await talk(stereoWav(), events);
  expect([code, stdout.split('\n')[0]]).toEqual([0, 'Beckon: Hello.']);
  const errors = Array.from({ length: 3000 }, (_, i) => i + 50).map((at) =>
    Math.abs(heard.readInt16LE(at * 2) / 32768 - Math.sin((2 * Math.PI * 440 * at) / 16_000) / 2),
  );
  expect(Math.max(...errors)).toBeLessThan(0.005);
  expect([...readWav(answer)]).toEqual([0.5, -0.25]);
  expect(readFileSync(answer).readUInt32LE(24)).toBe(22_050);
});

test.each([
  ['not an uncompressed WAV', 'ID3 music', []],
  ['not an uncompressed WAV', stereoWav().subarray(0, 30), []],
  ['The key was refused', stereoWav(), [{ type: 'error', kind: 'auth', message: 'The key was refused.' }]],
])('it fails with "%s" and saves nothing', async (message, question, events) => {
  const { code, stderr, answer } = await talk(question, events);
  expect([code, stderr, existsSync(answer)]).toEqual([1, expect.stringContaining(message), false]);
});
