import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { fetchPages, speechAndGpuFiles, talk } from '../bench/install/checks.ts';
import { runBeckon, runNpm, serve } from '../bench/install/installed.ts';
import { modelsDir, scratchFolder } from './support/folders.ts';
import { scriptedModel } from './support/scripted-model.ts';

const root = join(import.meta.dirname, '..');

/**
 * What npm packs, unpacked in a project that has only the declared dependencies. They are linked from the checkout,
 * and the pages are those already built: `npm run bench -- install` does the real thing.
 */
async function installPackage() {
  const [staging, project] = [scratchFolder(), scratchFolder()];
  const user = { node: process.execPath, home: scratchFolder(), project };
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of manifest.files.map((pattern) => pattern.replace(/^dist$/, 'dist/web').replace(/\/\*.*/, ''))) {
    cpSync(join(root, name), join(staging, name), { recursive: true });
  }
  writeFileSync(join(staging, 'package.json'), JSON.stringify(manifest));
  const build = ['-p', join(root, 'tsconfig.build.json'), '--outDir', join(staging, 'dist'), '--declaration', 'false'];
  await promisify(execFile)(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...build]);
  const tarball = (await runNpm({ ...user, home: staging }, ['pack'], staging)).trim();

  const folder = join(project, 'node_modules/beckon');
  mkdirSync(folder, { recursive: true });
  await extract({ file: join(staging, tarball), cwd: folder, strip: 1 });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction');
  }
  return { user, folder };
}

test('the package sets up a server that downloads nothing, serves every page, and answers speech aloud', async () => {
  const { user, folder } = await installPackage();
  expect(readdirSync(folder)).not.toContain('src');
  expect(existsSync(join(folder, 'docs/deployment.md'))).toBe(true);
  const model = await scriptedModel(() => 'Paris.');
  const choice = ['--provider', 'Custom', '--base-url', model.url, '--model', 'scripted'];
  await runBeckon(user, ['init', ...choice, '--url', 'shop.example', '--port', '8031', '--public-port', '8131']);

  const plain = { ...user, env: { BECKON_PUBLIC_URL: '' } };
  const server = await serve(plain, ['--no-voice']);
  onTestFinished(server.stop);
  expect(await fetchPages(server)).toBeGreaterThan(20);
  await server.stop();
  expect(speechAndGpuFiles(user)).toEqual([]);

  const talker = { ...user, env: { ...plain.env, BECKON_MODELS_DIR: modelsDir } };
  const recording = join(user.project, 'question.wav');
  const [companion] = await Promise.all([
    serve(talker, []),
    runBeckon(talker, ['say', '--out', recording, 'What is the capital of France?']),
  ]);
  onTestFinished(companion.stop);
  const { heard, bytes } = await talk(talker, companion, recording);
  expect(heard).toMatch(/capital/i);
  expect(bytes).toBeGreaterThan(4000);
}, 900_000);
