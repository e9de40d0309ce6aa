import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { transcribeSpeech } from '../../../test/support/transcribe-speech.ts';
import { KOKORO_VOICES, PIPER_VOICES } from '../../settings/voices.ts';
import { openKokoro } from '../kokoro/open-kokoro.ts';
import { openPiper } from '../piper/open-piper.ts';
import { createModelStore } from '../store/model-store.ts';
import { openWhisper } from '../whisper/open-whisper.ts';
import { loadPhonemizer } from './load-phonemizer.ts';

const log = pino({ level: 'silent' });
const store = createModelStore({ dir: modelsDir, log });
const { signal } = new AbortController();
let whisper;
beforeAll(async () => {
  whisper = await openWhisper({ store, log, size: 'base' });
});
afterAll(() => whisper.close());

describe.each([
  ['Piper', openPiper, PIPER_VOICES[0]],
  ['Kokoro', openKokoro, KOKORO_VOICES[0]],
])('%s', (_, open, voice) => {
  let synthesizer;
  beforeAll(async () => {
    synthesizer = await open({ store, log, voice });
  });
  afterAll(() => synthesizer.close());

  const say = async (text) => (await Array.fromAsync(synthesizer.speak(text, signal))).flatMap((pcm) => [...pcm]);

  test.each([
    ['Sure,', /^sure\W*$/i],
    ['One.', /^(one|1)\W*$/i],
    ['The doctor paid 3 dollars and 14 cents.', /doctor paid \$3\.14/i],
    ['The word привет means hello.', /^the word,? means,? \W?hello\W*$/i],
  ])('says %s intelligibly', async (text, expected) => {
    expect(await transcribeSpeech(whisper, synthesizer, text)).toMatch(expected);
  });

  test('is loud enough, unclipped, and has no silence at its ends', async () => {
    const pcm = await say('Good morning to you.');
    const edge = synthesizer.sampleRate * 0.04;
    const peak = (part) => part.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    expect(peak(pcm)).toBeGreaterThan(6000);
    expect(peak(pcm)).toBeLessThan(32_767);
    expect(Math.min(peak(pcm.slice(0, edge)), peak(pcm.slice(-edge)))).toBeGreaterThan(300);
  });

  test('speaks again after a cancellation, always alike, and is silent without words', async () => {
    const turn = new AbortController();
    const cancelled = Array.fromAsync(synthesizer.speak('This is never heard.', turn.signal));
    turn.abort();
    await expect(cancelled).rejects.toThrow(/abort/i);
    expect(await say('…')).toEqual([]);
    const yes = await say('Yes.');
    expect(yes).not.toEqual([]);
    expect(await say('Yes.')).toEqual(yes);
  });

  test('knows what it cannot say', async () => {
    expect(['Привет, Tom', '今天用 app 很好', 'Café 你好 is open', '42'].map(synthesizer.canSpeak)).toEqual([
      false,
      false,
      true,
      true,
    ]);
    await expect(open({ store, log, voice: 'nobody' })).rejects.toThrow(voice);
  });
});

test('phonemes keep stress and punctuation, and long text comes in parts', async () => {
  const phonemize = await loadPhonemizer(await store.engine('espeak'), 'en-us');
  expect(phonemize('Sure, church?')).toEqual(['ʃˈʊɹ, tʃˈɜːtʃ?']);
  const parts = phonemize('church '.repeat(200));
  expect(parts.join(' ').split(' ')).toEqual(Array(200).fill('tʃˈɜːtʃ'));
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThan(510);
});

// As Piper's own phonemizer writes them.
test.each([
  ['de', 'Ich habe 21 Bücher, wirklich?', 'ɪç hɑːbə ˈaɪn ʊnttsvˈantsɪç bˈyːçɜ, vˈɪɾklɪç?'],
  ['es', 'El niño tiene 15 años.', 'el nˈiɲo tjˈene kˈinθe ˈaɲos.'],
])('pronounces %s, numbers too', async (accent, text, phonemes) => {
  const phonemize = await loadPhonemizer(await store.engine('espeak'), accent);
  expect(phonemize(text)).toEqual([phonemes]);
});
