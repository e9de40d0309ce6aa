import { setTimeout as sleep } from 'node:timers/promises';
import { MICROPHONE_RATE } from '../../src/protocol/frames.ts';
import { connectMicrophone, HURRY, samplesOf } from './connect-microphone.ts';
import type { Contender } from './contender.ts';
import { LEAD_MS } from './microphone.ts';

/** Longer than Beckon waits for more speech. */
const TAIL_MS = 2000;

/** Whether the audio becomes a turn in a new chat. */
export async function wakes(contender: Contender, audio: Float32Array): Promise<boolean> {
  contender.model.script('Yes?');
  let [woke, settled] = [false, false];
  const connection = await connectMicrophone(contender.url, true, ({ type }) => {
    woke ||= type === 'thinking_start';
  });
  const lengthMs = LEAD_MS + (1000 * audio.length) / MICROPHONE_RATE + TAIL_MS;
  const settling = sleep(lengthMs / HURRY)
    .then(contender.fallIdle)
    .finally(() => (settled = true));
  await Promise.all([settling, connection.stream(audio, () => settled, { hurryMs: [0, lengthMs] })]);
  return woke;
}

/** The contender's own voice saying `text`, as a microphone would give it. */
export async function recordVoice(contender: Contender, text: string): Promise<Float32Array> {
  contender.model.script(text);
  const samples: number[] = [];
  let [step, ended] = [1, false];
  const connection = await connectMicrophone(contender.url, true, (event) => {
    if (event.type === 'audio_start') step = event.sampleRate / MICROPHONE_RATE;
    if (event.type === 'audio_chunk') for (const sample of samplesOf(event)) samples.push(sample / 32768);
    ended ||= event.type === 'audio_end';
  });
  connection.type('Say it.');
  await connection.stream(new Float32Array(0), () => ended);
  return Float32Array.from({ length: samples.length / step }, (_, i) => samples[Math.floor(i * step)] ?? 0);
}
