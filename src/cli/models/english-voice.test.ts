import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/folders.ts';
import { openSettings } from '../../settings/settings.ts';
import { findNeeds } from './needs.ts';

test("the English voice is still to be downloaded when another language's is on disk", async () => {
  const dir = scratchFolder();
  const voice = async (BECKON_LANGUAGE) =>
    (await findNeeds(openSettings(scratchFolder(), { BECKON_LANGUAGE }), dir)).find(({ role }) => role === 'voice');
  const english = (await voice('en')).missing.find((path) => path.includes('piper-'));
  for (const path of (await voice('de')).missing) if (path !== english) mkdirSync(path, { recursive: true });
  expect((await voice('de')).missing).toEqual([english]);
});
