import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { openPiper } from '../../src/models/piper/open-piper.ts';
import { createModelStore } from '../../src/models/store/model-store.ts';
import { modelsDir } from './folders.ts';

const RATE = 16_000;
const FRAME = 320;

export const silence = (ms) => new Float32Array((RATE * ms) / 1000);

export const joined = (...parts) => Float32Array.from(parts.flatMap((part) => Array.from(part)));

export const pcmOf = (audio) => Int16Array.from(audio, (sample) => Math.max(-1, Math.min(1, sample)) * 32_767);

/** PCM16 chunks at any rate, as a microphone would hear them. */
export function asHeard(chunks, sampleRate) {
  const bytes = Buffer.concat(chunks);
  const at = (index) => (index * 2 + 1 < bytes.length ? bytes.readInt16LE(index * 2) / 32_768 : 0);
  return Float32Array.from({ length: Math.floor((bytes.length / 2 / sampleRate) * RATE) }, (_, index) => {
    const position = (index * sampleRate) / RATE;
    const share = position % 1;
    return at(Math.floor(position)) * (1 - share) + at(Math.floor(position) + 1) * share;
  });
}

/** A second voice, to play the owner. */
export async function openSpeaker() {
  const log = pino({ enabled: false });
  const piper = await openPiper({ store: createModelStore({ dir: modelsDir, log }), log, voice: 'en_US-john-medium' });
  return {
    async say(text) {
      const chunks = await Array.fromAsync(piper.speak(text, new AbortController().signal));
      const bytes = chunks.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength));
      return asHeard(bytes, piper.sampleRate);
    },
    close: piper.close,
  };
}

/** Streams a quiet room into a client's socket, in real time, for the rest of the test. */
export function openMicrophone(client) {
  const startedAt = performance.now();
  let sounds = [];
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent + FRAME <= ((performance.now() - startedAt) * RATE) / 1000; sent += FRAME) {
      const frame = new Float32Array(FRAME).map((_, index) =>
        sounds.reduce(
          (sum, { audio, from }) => sum + (audio[sent + index - from] ?? 0),
          Math.sin((sent + index) ** 2) / 1000,
        ),
      );
      client.socket.send(pcmOf(frame));
      for (const { audio, from, resolve } of sounds) if (from + audio.length <= sent) resolve();
      sounds = sounds.filter(({ audio, from }) => from + audio.length > sent);
    }
  }, 10);
  onTestFinished(() => clearInterval(timer));

  const playAt = (audio, from) => new Promise((resolve) => sounds.push({ audio, from, resolve }));
  return {
    /** Resolves when the sound has been sent. */
    play: (audio) => playAt(audio, sent),
    /** Feeds whatever she says back in, as open speakers would. */
    echo(gain, delayMs) {
      let sampleRate;
      let end = 0;
      client.socket.on('message', (data) => {
        const event = JSON.parse(data);
        sampleRate = event.sampleRate ?? sampleRate;
        if (event.type === 'interrupt') {
          sounds = sounds.filter(({ audio }) => !audio.isEcho);
          end = 0;
        }
        if (event.type !== 'audio_chunk') return;
        const audio = asHeard([Buffer.from(event.data, 'base64')], sampleRate).map((sample) => sample * gain);
        const from = Math.max(end, sent + (RATE * delayMs) / 1000);
        end = from + audio.length;
        playAt(Object.assign(audio, { isEcho: true }), from);
      });
    },
  };
}
