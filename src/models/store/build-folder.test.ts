import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/folders.ts';
import { buildFolder } from './build-folder.ts';

test("clears a draft left under this process's own id, and keeps that of a running one", async () => {
  const parent = scratchFolder();
  const [own, other] = [process.pid, process.ppid].map((pid) => `voice.draft-${pid}-abc`);
  for (const name of [own, other]) await mkdir(join(parent, name));
  await buildFolder(join(parent, 'voice'), async () => {});
  expect((await readdir(parent)).sort()).toEqual(['voice', other]);
});
