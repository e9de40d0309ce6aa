import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { createModelStore } from '../store/model-store.ts';
import { EMBEDDING_FILES } from './embedding-files.ts';
import { loadTokenizer } from './load-tokenizer.ts';

test('splits text as a tokenizer with the whole vocabulary does', { timeout: 120_000 }, async () => {
  const store = createModelStore({ dir: modelsDir, log: pino({ level: 'silent' }) });
  const path = await store.file(EMBEDDING_FILES.tokenizer, 'the tokenizer');
  const whole = new Tokenizer(JSON.parse(readFileSync(path, 'utf8')), {});
  const tokenize = loadTokenizer(path);
  for (const text of [
    'Internationalisation, at 9:30!',
    'Повернення товару',
    '昨日ラーメンを食べた。',
    'Café 🙂 𓀀',
    '',
  ]) {
    expect(tokenize(text), text).toEqual(whole.encode(text).ids);
  }
});
