import { pino } from 'pino';
import { expect, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { createModelStore } from '../store/model-store.ts';
import { loadPhonemizer } from './load-phonemizer.ts';

test('tells the letter A from the article', { timeout: 120_000 }, async () => {
  const store = createModelStore({ dir: modelsDir, log: pino({ level: 'silent' }) });
  const phonemize = await loadPhonemizer(await store.engine('espeak'), 'en-us');
  expect(phonemize('Option A is good. A cat')).toEqual(['ˈɑːpʃən ˈeɪ ɪz ɡˈʊd. ɐ kˈæt']);
});
