// Plays a WAV file into a running Beckon as if it were the microphone, and saves the spoken answer.
//
//   node examples/talk.ts question.wav [answer.wav] [--port 8000]
//
// It takes over the live conversation, as any client does. It needs Node 22.18 or newer and no packages.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const MICROPHONE_RATE = 16_000;
const FRAME_MS = 32;
const FRAME_SAMPLES = (MICROPHONE_RATE * FRAME_MS) / 1000;
/** How long after the recording ends a turn may still begin. */
const PATIENCE_MS = 10_000;

interface Sound {
  rate: number;
  samples: Float32Array;
}

interface Answer {
  text: string;
  rate: number;
  chunks: Buffer[];
}

/** By format and bits a sample. Format 1 is integers, 3 is floats. */
const DECODERS: Record<string, (data: Buffer, at: number) => number> = {
  '1/8': (data, at) => data.readUInt8(at) / 128 - 1,
  '1/16': (data, at) => data.readInt16LE(at) / 2 ** 15,
  '1/24': (data, at) => data.readIntLE(at, 3) / 2 ** 23,
  '1/32': (data, at) => data.readInt32LE(at) / 2 ** 31,
  '3/32': (data, at) => data.readFloatLE(at),
  '3/64': (data, at) => data.readDoubleLE(at),
};
const EXTENSIBLE_FORMAT = 0xfffe;

function readMonoWav(path: string): Sound {
  if (!existsSync(path)) throw new Error(`There is no file ${path}.`);
  const file = readFileSync(path);
  const unreadable = new Error(`${path} is not an uncompressed WAV file. To convert it: ffmpeg -i FILE question.wav`);
  if (file.toString('latin1', 0, 4) !== 'RIFF' || file.toString('latin1', 8, 12) !== 'WAVE') throw unreadable;
  const chunks = new Map<string, Buffer>();
  for (let at = 12; at + 8 <= file.length && !chunks.has('data'); ) {
    const size = file.readUInt32LE(at + 4);
    chunks.set(file.toString('latin1', at, at + 4), file.subarray(at + 8, at + 8 + size));
    at += 8 + size + (size % 2);
  }
  const [header, data] = [chunks.get('fmt '), chunks.get('data')];
  if (!header || header.length < 16 || !data) throw unreadable;
  const format = header.readUInt16LE(header.readUInt16LE(0) === EXTENSIBLE_FORMAT && header.length >= 26 ? 24 : 0);
  const [channels, rate, bits] = [header.readUInt16LE(2), header.readUInt32LE(4), header.readUInt16LE(14)];
  const decode = DECODERS[`${format}/${bits}`];
  if (!decode || channels === 0 || rate === 0) throw unreadable;

  const samples = new Float32Array(Math.floor(data.length / (bits / 8) / channels)).map((_, i) => {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += decode(data, ((i * channels + channel) * bits) / 8);
    return sum / channels;
  });
  return { rate, samples };
}

/** One frame of 16 kHz PCM16, silent past the end. A windowed sinc keeps high tones from folding into the speech. */
function microphoneFrame({ rate, samples }: Sound, index: number): Int16Array<ArrayBuffer> {
  const step = rate / MICROPHONE_RATE;
  const stretch = Math.max(1, step);
  const lobes = 8;
  const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
  return new Int16Array(FRAME_SAMPLES).map((_, i) => {
    const centre = (index * FRAME_SAMPLES + i) * step;
    let sum = 0;
    for (let at = Math.ceil(centre - lobes * stretch); at < centre + lobes * stretch; at++) {
      const distance = (at - centre) / stretch;
      sum += ((samples[at] ?? 0) * sinc(distance) * sinc(distance / lobes)) / stretch;
    }
    return Math.max(-32768, Math.min(32767, Math.round(sum * 32768)));
  });
}

function writeWav(path: string, { rate, chunks }: Answer): void {
  const pcm = Buffer.concat(chunks);
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....', 'latin1');
  header.writeUInt32LE(36 + pcm.length, 4);
  header.writeUInt32LE(rate, 24);
  header.writeUInt32LE(rate * 2, 28);
  header.writeUInt32LE(pcm.length, 40);
  writeFileSync(path, Buffer.concat([header, pcm]));
}

function announcedPort(): string {
  const path = join(homedir(), '.yumii', 'backend.port');
  if (!existsSync(path)) throw new Error(`There is no ${path}. Start Beckon first, or pass --port.`);
  return readFileSync(path, 'utf8').trim();
}

async function waitUntilListening(host: string): Promise<void> {
  for (let stage = ''; ; await sleep(500)) {
    const status = (await fetch(`http://${host}/api/status`, { signal: AbortSignal.timeout(PATIENCE_MS) })
      .then((response) => response.json())
      .catch(() => undefined)) as { audio_ready: boolean; voice: boolean; models?: { stage: string; error?: string } };
    if (!status?.models) throw new Error(`Beckon does not answer at ${host}. Start it with "npm start".`);
    if (status.voice === false) throw new Error('Beckon was started with --no-voice, so it cannot listen.');
    if (status.audio_ready) return;
    if (status.models.error) throw new Error(status.models.error);
    if (stage !== status.models.stage) console.error(`Waiting for Beckon: ${status.models.stage}`);
    stage = status.models.stage;
  }
}

async function ask(host: string, question: Sound): Promise<Answer> {
  const socket = new WebSocket(`ws://${host}/ws`);
  const send = (frame: object): void => socket.send(JSON.stringify(frame));
  let answer: Answer | undefined;
  let state = 'listening' as 'listening' | 'answering' | 'answered';
  let failure: string | undefined;

  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    if (event.type === 'transcript') console.log(`You: ${event.text}`);
    if (event.type === 'thinking_start') state = 'answering';
    if (event.type === 'audio_start') answer = { text: '', rate: event.sampleRate, chunks: [] };
    if (event.type === 'caption' && answer) answer.text = `${answer.text} ${event.text.trim()}`.trim();
    if (event.type === 'audio_chunk') answer?.chunks.push(Buffer.from(event.data, 'base64'));
    if (event.type === 'audio_end') state = 'answered';
    // The recording went on after a pause, so another answer follows.
    if (event.type === 'interrupt') [state, answer] = ['listening', undefined];
    if (event.type === 'error') failure = event.message;
    if (event.type === 'confirmation_request') {
      console.error(`Denied ${event.tool}, since this example cannot ask you.`);
      send({ type: 'confirmation_response', request_id: event.request_id, approve: false });
    }
  };
  await new Promise<void>((settled) => {
    socket.onopen = () => settled(send({ type: 'session_select', action: 'auto', streaming: true }));
    socket.onclose = socket.onerror = (event: object) => {
      const evicted = 'code' in event && event.code === 4000;
      failure ??= evicted ? 'Another client took over the conversation.' : 'The connection to Beckon was lost.';
      settled();
    };
  });

  // Like a microphone, this sends in real time and goes on after the words: silence is what ends a turn.
  const lengthMs = (question.samples.length / question.rate) * 1000;
  const start = performance.now();
  try {
    for (let index = 0; !failure; index++) {
      const overMs = index * FRAME_MS - lengthMs;
      if (state === 'answered' && answer && overMs > 3000) return answer;
      if (state !== 'answering' && overMs > PATIENCE_MS) throw new Error('Beckon heard no words in the recording.');
      socket.send(microphoneFrame(question, index));
      await sleep(Math.max(0, start + (index + 1) * FRAME_MS - performance.now()));
    }
    throw new Error(failure);
  } finally {
    socket.close();
  }
}

try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { port: { type: 'string' } } });
  const [questionName, answerName = 'answer.wav'] = positionals;
  if (!questionName) throw new Error('Usage: node examples/talk.ts question.wav [answer.wav] [--port 8000]');
  const [questionPath, answerPath] = [resolve(questionName), resolve(answerName)];
  if (questionPath === answerPath)
    throw new Error('The answer would overwrite the question. Name another file for it.');
  if (!existsSync(dirname(answerPath))) throw new Error(`There is no folder ${dirname(answerPath)}.`);
  const question = readMonoWav(questionPath);
  const host = `127.0.0.1:${values.port ?? announcedPort()}`;
  await waitUntilListening(host);
  const answer = await ask(host, question);
  writeWav(answerPath, answer);
  console.log(`Beckon: ${answer.text}\nSaved ${answerPath}`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
