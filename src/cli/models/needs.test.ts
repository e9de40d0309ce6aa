import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/folders.ts';
import { openSettings } from '../../settings/settings.ts';
import { findNeeds } from './needs.ts';

test('counts as used the voices that a reply in another language would load', async () => {
  const dir = scratchFolder();
  async function voices(BECKON_LANGUAGE) {
    const needs = await findNeeds(openSettings(scratchFolder(), { BECKON_LANGUAGE }), dir);
    return needs.find(({ role }) => role === 'voice').paths.filter((path) => basename(path).startsWith('piper-'));
  }
  const [[german], [english]] = [await voices('de'), await voices('en')];
  expect(await voices('auto')).not.toContain(german);

  mkdirSync(german, { recursive: true });
  expect(await voices('auto')).toEqual([english, german]);
  expect(await voices('de')).toEqual([german, english]);
  expect(await voices('en')).not.toContain(german);
});
