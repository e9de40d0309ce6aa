import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createModelStore } from '../../models/store/model-store.ts';
import { ExitError } from '../exit-error.ts';
import { openHome } from '../home/open-home.ts';
import { settingsInForce } from '../home/settings-in-force.ts';
import { isYes, prompt } from '../terminal/input.ts';
import { type JsonOption, report, sizeText, table, tell } from '../terminal/output.ts';
import { withProgress } from '../terminal/with-progress.ts';
import { findNeeds, type Need, quietLog } from './needs.ts';
import { nameIn, type StoredModel, storedModels } from './stored-models.ts';

const totalOf = (models: StoredModel[]): number => models.reduce((sum, { bytes }) => sum + bytes, 0);
const isRemovable = ({ kind, used_for }: StoredModel): boolean => kind !== 'placed' && used_for.length === 0;

function rowOf(model: StoredModel): string[] {
  const use = model.used_for.join(', ') || (isRemovable(model) ? 'unused' : 'yours');
  return [sizeText(model.bytes).padStart(6), model.name, use];
}

async function readNeeds(): Promise<{ dir: string; needs: Need[] }> {
  const home = openHome();
  const dir = home.environment.modelsDir;
  return { dir, needs: await findNeeds(await settingsInForce(home), dir) };
}

export async function listModels(options: JsonOption): Promise<void> {
  const { dir, needs } = await readNeeds();
  const { models } = storedModels(dir, needs);
  const missing = [...new Set(needs.flatMap((need) => need.missing))].map((path) => ({
    name: nameIn(dir, path),
    used_for: needs.filter(({ paths }) => paths.includes(path)).map(({ role }) => role),
  }));
  const unused = totalOf(models.filter(isRemovable));
  const lines = [
    table([
      ...models.map(rowOf),
      ...missing.map(({ name, used_for }) => ['     -', name, `${used_for.join(', ')} (missing)`]),
    ]),
    `\n${sizeText(totalOf(models))} in ${dir}`,
    missing.length > 0 && '"beckon models download" fetches what is missing.',
    unused > 0 && `"beckon models remove" frees ${sizeText(unused)}.`,
    ...needs.map(({ fault }) => fault),
  ];
  report(options, { folder: dir, models, missing }, lines.filter(Boolean).join('\n'));
}

export async function downloadModels(options: JsonOption & { voice?: boolean }): Promise<void> {
  const { dir, needs } = await readNeeds();
  const store = createModelStore({ dir, log: quietLog });
  process.once('exit', store.close);
  const wanted = needs
    .filter(({ role }) => options.voice || role === 'mind' || role === 'search')
    .filter(({ missing, fault }) => fault || missing.length > 0);
  const faults: string[] = [];
  // One at a time, since a conversion takes much memory. Loading each proves that it works here.
  for (const { open } of wanted) {
    await withProgress(store.activity, open(store)).then(
      (engine) => engine.close(),
      (error: Error) => faults.push(error.message),
    );
  }
  if (faults.length > 0) throw new ExitError('failed', [...new Set(faults)].join('\n'));
  report(
    options,
    { downloaded: wanted.map(({ role }) => role) },
    'All that the settings need is here, and works offline.',
  );
}

export async function removeModels(options: JsonOption & { yes?: boolean }): Promise<void> {
  const { dir, needs } = await readNeeds();
  const fault = needs.find((need) => need.fault)?.fault;
  if (fault) throw new ExitError('failed', `It is not clear what is in use. ${fault}`);
  const unused = storedModels(dir, needs).models.filter(isRemovable);
  if (unused.length > 0 && !options.yes) {
    tell(table(unused.map(rowOf)));
    if (!process.stdin.isTTY) throw new ExitError('usage', 'Add --yes to remove these.');
    const question = 'Another home that shares this folder would download them again. Remove them? [y/N] ';
    if (!isYes(await prompt(question))) throw new ExitError('failed', 'Nothing was removed.');
  }
  if (storedModels(dir, needs).busy)
    throw new ExitError('failed', 'A model is being downloaded. Try again afterwards.');

  const store = createModelStore({ dir, log: quietLog });
  for (const { name, path, kind } of unused) {
    if (kind === 'downloaded')
      await store.discard({ repo: name.split('/', 1)[0] as string, path: name.replace(/^.*?\//, '') });
    else {
      // A folder that exists counts as whole, so it must never be seen half removed.
      const doomed = `${path}.draft-${process.pid}`;
      await rename(path, doomed);
      await rm(doomed, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  const removed = unused.filter(({ path }) => !existsSync(path));
  const bytes = totalOf(removed);
  report(
    options,
    { removed: removed.map(({ name }) => name), bytes },
    bytes ? `Freed ${sizeText(bytes)}.` : 'Nothing is unused.',
  );
}
