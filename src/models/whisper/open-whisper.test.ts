import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadClips } from '../../../bench/voice/clips.ts';
import { wordErrorRate } from '../../../bench/voice/word-error-rate.ts';
import { dataDir, modelsDir } from '../../../test/support/folders.ts';
import { joined, openSpeaker, silence } from '../../../test/support/microphone.ts';
import { readWav } from '../../../test/support/wav.ts';
import { createModelStore } from '../store/model-store.ts';
import { openWhisper } from './open-whisper.ts';

const log = pino({ enabled: false });
const store = createModelStore({ dir: modelsDir, log });
const { signal } = new AbortController();
let whisper;
let speaker;

beforeAll(async () => {
  whisper = await openWhisper({ store, log, size: 'base' });
  speaker = await openSpeaker();
});
afterAll(() => Promise.all([whisper?.close(), speaker?.close()]));

const hear = async (audio, language = 'en') => (await whisper.transcribe(audio, language, signal)).text;
const say = async (text) => joined(silence(300), await speaker.say(text), silence(80));

test('hears a real "thank you"', async () => {
  expect(await hear(await say('Thank you.'))).toMatch(/^thank you\W*$/i);
});

test('hears a sentence, also in audio so long that it takes the full window', async () => {
  const audio = await say('Please call my sister in the morning.');
  const long = silence(29_000);
  long.set(audio);
  for (const sound of [audio, long]) {
    const { text, confidence } = await whisper.transcribe(sound, 'en', signal);
    expect(text).toMatch(/call my sister in the morning/i);
    expect(confidence).toBeGreaterThan(0.5);
  }
});

test.each([0, 300, 5000, 30_000])('finds no words in %i ms of silence or hiss', async (ms) => {
  expect(await hear(silence(ms))).toBe('');
  expect(
    await hear(
      silence(ms).map((_, i) => Math.sin(i * i) / 20),
      'auto',
    ),
  ).toBe('');
});

test('refuses what it cannot take, and works after that and after a cancellation', async () => {
  const audio = await say('Please call my sister.');
  await expect(hear(silence(30_001))).rejects.toThrow('at most 30 s');
  await expect(hear(audio, 'constructor')).rejects.toThrow('does not know the language');
  const controller = new AbortController();
  const cancelled = whisper.transcribe(audio, 'en', controller.signal);
  controller.abort();
  await expect(cancelled).rejects.toThrow('aborted');
  expect(await hear(audio)).toMatch(/call my sister/i);
});

describe.skipIf(!dataDir)('recordings', () => {
  const clips = (group) => loadClips(join(dataDir, 'speech')).filter((clip) => clip.group === group);
  const pairs = (group) =>
    Array.fromAsync(clips(group), async ({ text, audio, speechEndMs }) => ({
      said: text,
      heard: await hear(audio.subarray(0, (speechEndMs + 80) * 16)),
    }));

  test('sentences', async () => {
    expect(wordErrorRate(await pairs('sentences'))).toBeLessThan(14);
  });

  test('single words', async () => {
    const words = await pairs('short');
    expect(words.filter(({ heard }) => heard).length / words.length).toBeGreaterThanOrEqual(0.95);
    expect(wordErrorRate(words)).toBeLessThan(15);
  });

  test('noises, whole and in pieces', async () => {
    for (const { file, audio } of clips('noise')) {
      const pieces = [audio, audio.subarray(0, 4800), audio.subarray(4800, 20_800), audio.subarray(-32_000)];
      for (const piece of pieces) expect(await hear(piece), file).toBe('');
    }
  });

  test.each([
    ['fleurs-de-004.wav', 'de', 'völlig isoliert'],
    ['fleurs-es-003.wav', 'es', 'tener sentido'],
  ])('%s, with its language given or detected', async (file, language, words) => {
    const audio = readWav(join(dataDir, 'speech/languages', file));
    for (const code of [language, 'auto']) expect(await hear(audio, code)).toContain(words);
  });
});
