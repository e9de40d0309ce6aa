import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { transcribeSpeech } from '../../../test/support/transcribe-speech.ts';
import { KOKORO_VOICES, PIPER_VOICES } from '../../settings/voices.ts';
import { piperFiles } from '../piper/piper-files.ts';
import { createModelStore, ModelUnavailable } from '../store/model-store.ts';
import { openWhisper } from '../whisper/open-whisper.ts';
import { openLocalVoice } from './open-local-voice.ts';

const log = pino({ level: 'silent' });
const shared = createModelStore({ dir: modelsDir, log });
let whisper;
beforeAll(async () => {
  whisper = await openWhisper({ store: shared, log, size: 'base' });
});
afterAll(() => whisper.close());

/** With a folder of its own for the user's voices, and a hub that has only the English ones. */
async function open(provider, language) {
  const dir = await mkdtemp(join(tmpdir(), 'beckon-voices-'));
  const own = createModelStore({ dir, log });
  const store = {
    ...shared,
    has: () => false,
    file: (file, label) =>
      /^(de|es)\//.test(file.path) ? Promise.reject(new ModelUnavailable()) : shared.file(file, label),
    derive: (name, ...rest) => (/^kokoro|en_US/.test(name) ? shared : own).derive(name, ...rest),
  };
  const chosen = provider === 'Piper' ? PIPER_VOICES[0] : KOKORO_VOICES[0];
  const voice = await openLocalVoice({ store, log, dir, provider, voice: chosen }, language);
  onTestFinished(() => voice.close().then(() => rm(dir, { recursive: true, maxRetries: 5 })));
  return { voice, own, folder: join(dir, 'voices') };
}

test('Kokoro speaks Spanish, with its numbers in Spanish', { timeout: 900_000 }, async () => {
  const { voice } = await open('Kokoro', 'es');
  expect(await transcribeSpeech(whisper, voice, 'La cena cuesta 25 euros esta noche.', 'es')).toMatch(
    /la cena cuesta (25|veinticinco) (euros|€) esta noche/i,
  );
});

test('with no German voice it says what to do, and speaks once that is done', { timeout: 900_000 }, async () => {
  const { voice, own, folder } = await open('Kokoro', 'de');
  expect(voice.lacks('en')).toBeUndefined();
  expect(voice.lacks('de')).toMatch(/^There is no German voice.*de_DE-thorsten-medium\.onnx/);
  expect(voice.lacks('de')).toContain(folder);

  // An English model that is told to read German: a real Piper graph, with a thick accent and another sample rate.
  const { model, config } = piperFiles('en_US-ljspeech-medium');
  const settings = JSON.parse(await readFile(await own.file(config, 'the voice'), 'utf8'));
  const path = join(folder, 'de_DE-test-medium.onnx');
  await mkdir(folder);
  await writeFile(`${path}.json`, JSON.stringify({ ...settings, espeak: { voice: 'de' } }));
  await writeFile(path, 'not a model');
  await expect(transcribeSpeech(whisper, voice, 'Hallo.', 'de')).rejects.toThrow(`${path} is not a Piper voice`);
  await copyFile(await own.file(model, 'the voice'), path);
  expect(voice.lacks('de')).toBeUndefined();
  expect(await transcribeSpeech(whisper, voice, 'Guten Tag, es ist kalt und das Haus ist alt.', 'de')).toMatch(
    /^Guten Tag/,
  );
});
