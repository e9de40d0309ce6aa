import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { failure, json, run } from './run.ts';

test('speaks into a file and reads it back, past the 30 seconds that a recogniser takes', {
  timeout: 900_000,
}, async () => {
  const user = scratchFolder();
  const file = join(user, 'said.wav');
  const middle = 'The garden was quiet that morning, and the light came slowly over the hills. '.repeat(8);
  const input = `Please open the window. ${middle}That is the end of the story.`;
  const { duration_ms } = await json(user, ['say', '--out', file], { input });
  expect(duration_ms).toBeGreaterThan(30_000);

  const { text, segments } = await json(user, ['transcribe', file]);
  expect(text).toMatch(/the window.*end of the story/is);
  expect(segments.length).toBeGreaterThan(1);
  expect(Math.abs(segments.at(-1).end_ms - duration_ms)).toBeLessThan(1000);

  const hasFfmpeg = !spawnSync('ffmpeg', ['-i', file, '-t', '3', join(user, '-said.flac')]).error;
  if (hasFfmpeg) expect((await json(user, ['transcribe', join(user, '-said.flac')])).text).toMatch(/the window/i);
});

test('says what is wrong with a file or a text, and leaves nothing behind', async () => {
  const user = scratchFolder();
  const file = join(user, 'note.mp3');
  expect(await run(user, ['transcribe', file])).toEqual(failure(1, /There is no file/));
  writeFileSync(file, 'No sound.');
  expect(await run(user, ['transcribe', file], { env: { PATH: user } })).toEqual(failure(1, /Install ffmpeg/));
  expect(await run(user, ['transcribe', file, '-l', 'elvish'])).toEqual(failure(1, /--language cannot be/));
  expect(await run(user, ['say', '-o', join(user, 'no', 'a.wav'), 'Hi'])).toEqual(failure(1, /There is no folder/));
  expect(await run(user, ['say', '-o', join(user, 'a.wav'), 'Привіт, світе.'])).toEqual(failure(1, /cannot speak/));
  expect(readdirSync(user)).toEqual(['note.mp3']);
});
