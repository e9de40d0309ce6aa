// Installs the latest commit outside the checkout, as a user would, and uses it.
//
//   npm run bench -- install [--node PATH]... [--from tarball|git] [--folder DIR] [--scripted]
//
// Without --node, Node 20 and 24 are fetched through npm. The first talk downloads the default models, unless --folder
// keeps them from an earlier run. With --scripted, a stand-in server writes the spoken answer.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { createClient, signSignal } from '../src/index.ts';
import { dataDir } from '../test/support/folders.ts';
import { fetchPages, speechAndGpuFiles, talk } from './install/checks.ts';
import { runBeckon, runNpm, type Served, serve, type User } from './install/installed.ts';

const { values: flags } = parseArgs({
  options: {
    node: { type: 'string', multiple: true },
    from: { type: 'string', multiple: true, default: ['tarball', 'git'] },
    folder: { type: 'string' },
    scripted: { type: 'boolean' },
  },
});
const folder = resolve(flags.folder ?? mkdtempSync(join(tmpdir(), 'beckon-install-')));
if (!flags.folder) process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

function emptyFolder(name: string): string {
  const path = join(folder, name);
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

const clone = join(folder, 'clone');
const talker = join(folder, 'talker');
mkdirSync(talker, { recursive: true });
if (!existsSync(clone)) execFileSync('git', ['clone', '--quiet', join(import.meta.dirname, '..'), clone]);
const scripted = await import(new URL('../test/support/scripted-model.ts', import.meta.url).href);
const model = await scripted.startScriptedModel();
const chooseScripted = ['init', '--provider', 'Custom', '--base-url', model.url, '--model', 'scripted'];

async function fetchNode(major: number): Promise<string> {
  const words = [
    'exec',
    '--yes',
    '--ignore-scripts=false',
    `--package=node@${major}`,
    '--',
    'node',
    '-p',
    'process.execPath',
  ];
  return (await runNpm({ node: process.execPath, home: talker, project: folder }, words)).trim();
}

async function install(user: User, from: string): Promise<void> {
  writeFileSync(join(user.project, 'package.json'), '{}');
  const packed = async (): Promise<string> => (await runNpm(user, ['pack'], clone)).trim().split('\n').at(-1) as string;
  await runNpm(user, ['install', from === 'git' ? `git+${pathToFileURL(clone)}` : join(clone, await packed())]);
}

async function whileServing<Result>(
  user: User,
  words: string[],
  use: (served: Served) => Promise<Result>,
): Promise<Result> {
  const served = await serve(user, words);
  return use(served).finally(served.stop);
}

async function talks(user: User): Promise<string[]> {
  if (flags.scripted) await runBeckon(user, chooseScripted);
  else await runBeckon(user, ['config', 'unset', 'LLM_PROVIDER']);
  const recording = dataDir ? join(dataDir, 'speech/sentences/libri-1688-142285-0002.wav') : join(folder, 'asked.wav');
  if (!dataDir) await runBeckon(user, ['say', '--out', recording, 'What is the capital of France?']);
  return whileServing(user, [], async (served) => {
    const { heard, bytes } = await talk(user, served, recording);
    if (!heard || bytes < 4000) throw new Error('There was no spoken answer.');
    return [`"${heard}", ${Math.round(bytes / 1000)} kB of answer`, String(await fetchPages(served))];
  });
}

/** Sets up a fresh home as a server with a cloud model, and has it answer a signal in each of the two modes. */
async function serves(user: User): Promise<string> {
  const ports = ['--port', '8000', '--public-port', '8100'];
  const key = (await runBeckon(user, [...chooseScripted, '--server', ...ports])).trim();
  for (const mode of ['--no-voice', '--public-only']) {
    await whileServing(user, [mode], async (served) => {
      await fetchPages(served);
      const client = createClient({ url: served.public, key });
      const bot = await client.bots.create({ name: 'Shop' });
      const { url, secret } = await client.triggers.create(bot.id, { task: 'Answer.', response_mode: 'wait' });
      const reply = await fetch(url, { method: 'POST', body: 'Hello', headers: signSignal('Hello', secret) });
      if (reply.status !== 200) throw new Error(`With ${mode}, a signal got ${reply.status}.`);
    });
  }
  const unwanted = speechAndGpuFiles(user);
  if (unwanted.length) throw new Error(`A server downloaded ${unwanted.slice(0, 5).join(', ')}.`);
  return 'none';
}

const megabytesIn = (path: string): number =>
  readdirSync(path, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + statSync(join(path, name)).size,
    0,
  ) / 1e6;

console.log(
  '| Node | From | Install | Size | Heard and answered | Pages and assets | Speech or GPU files on a server |',
);
console.log('| --- | --- | --- | --- | --- | --- | --- |');
for (const node of flags.node?.map((path) => resolve(path)) ?? [await fetchNode(20), await fetchNode(24)]) {
  for (const from of flags.from) {
    const user = { node, home: talker, project: emptyFolder('project') };
    const cells = [execFileSync(node, ['--version'], { encoding: 'utf8' }).trim(), from];
    try {
      const start = performance.now();
      await install(user, from);
      cells.push(`${Math.round((performance.now() - start) / 1000)} s`, `${Math.round(megabytesIn(user.project))} MB`);
      cells.push(...(await talks(user)), await serves({ ...user, home: emptyFolder('server') }));
    } catch (error) {
      console.error((error as Error).message);
      cells.push('FAILED');
      process.exitCode = 1;
    }
    console.log(`| ${cells.join(' | ')} |`);
  }
}
model.close();
