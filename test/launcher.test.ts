import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { isSupported } from '../bin/lib/launch.js';
import { matchesLock } from '../bin/lib/matches-lock.js';
import { root } from '../bin/lib/run.js';
import { scratchFolder } from './support/folders.ts';

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** The real launcher in a small project of its own. */
function project(files) {
  const folder = write(scratchFolder(), { 'package.json': { type: 'module' }, ...files });
  cpSync(join(root, 'bin'), join(folder, 'bin'), { recursive: true });
  return folder;
}

function checkout(files) {
  const folder = project({
    'package-lock.json': { packages: {} },
    'node_modules/.package-lock.json': { packages: {} },
    'src/cli/main.ts': "console.log('started' as string);",
    'src/protocol/frames.ts': '',
    'web/index.html': '<p>first</p>',
    'web/vite.config.ts': "export default { root: 'web', build: { outDir: '../dist/web', emptyOutDir: true } };",
    ...files,
  });
  for (const tool of ['vite', 'vitest']) {
    symlinkSync(join(root, 'node_modules', tool), join(folder, 'node_modules', tool), 'junction');
  }
  return folder;
}

const node = (cwd, args, env) =>
  new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

test('Node 22.22.3 and 24 are new enough', () => {
  const versions = ['18.20.4', '20.30.0', '22.9.9', '22.22.2', '22.22.3', '22.23.0', '23.1.0', '24.0.0', '26.1.0'];
  expect(versions.filter(isSupported)).toEqual(['22.22.3', '22.23.0', '24.0.0', '26.1.0']);
});

/** Starts an installed package from a Node that says it is 20, and that remembers this one as the newer. */
async function startOnOldNode() {
  const folder = project({
    'old.js': "Object.defineProperty(process.versions, 'node', { value: '20.1.0' });",
    'node_modules/.cache/beckon/node-24': process.execPath,
    'dist/cli/main.js': `
      process.on('SIGTERM', () => process.stdout.write('stopped cleanly', () => process.exit(7)));
      setTimeout(() => {}, 120_000);
      console.log(JSON.stringify(process.argv.slice(2)));`,
  });
  const args = ['--import', pathToFileURL(join(folder, 'old.js')).href, 'bin/beckon.js', '--flag', 'two words'];
  const launcher = spawn(process.execPath, args, { cwd: folder });
  onTestFinished(() => void launcher.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) launcher[name].on('data', (data) => (output[name] += data));
  await once(launcher.stdout, 'data');
  return { launcher, output };
}

test.skipIf(process.platform === 'win32').each([
  ['SIGTERM', 7],
  ['SIGKILL', null],
])('on an old Node, %s to the launcher stops Beckon cleanly', async (signal, code) => {
  const { launcher, output } = await startOnOldNode();
  launcher.kill(signal);
  // The output closes only once every process that holds it has gone.
  expect((await once(launcher, 'close'))[0]).toBe(code);
  expect(output.stdout).toBe('["--flag","two words"]\nstopped cleanly');
  expect(output.stderr).toMatch(/^Node 20\.1\.0 is too old.*\n$/);
});

test('pages are built once when two start together, and again only when their source changes', async () => {
  const folder = checkout({ '.setup.lock/1': 'left by a killed start' });
  utimesSync(join(folder, '.setup.lock/1'), 1, 1);
  const start = () => node(folder, ['bin/beckon.js']);
  const both = await Promise.all([start(), start()]);
  expect(both.map(({ stdout }) => stdout)).toEqual(['started\n', 'started\n']);
  expect(both.filter(({ stderr }) => stderr.includes('Building'))).toHaveLength(1);
  expect((await start()).stderr).not.toContain('Building');

  write(folder, { 'web/index.html': '<script type="module" src="./missing.ts"></script>' });
  expect(await start()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Could not build') });
  write(folder, { 'web/index.html': '<p>second</p>' });
  await start();
  expect(readFileSync(join(folder, 'dist/web/index.html'), 'utf8')).toContain('second');
});

test('dependencies match the lock only when all that this machine needs is installed', () => {
  const build = (os) => ({ version: '1.0.0', optional: true, os: [os], cpu: [process.arch] });
  const tool = { version: '1.0.0', optionalDependencies: { ours: '1.0.0', theirs: '1.0.0' } };
  const needed = { 'node_modules/tool': tool, 'node_modules/ours': build(process.platform) };
  const folder = write(scratchFolder(), {
    'package-lock.json': { packages: { '': {}, ...needed, 'node_modules/theirs': build('plan9') } },
    'node_modules/tool/index.js': '',
    'node_modules/ours/index.js': '',
  });
  const matches = (packages) => matchesLock(write(folder, { 'node_modules/.package-lock.json': { packages } }));
  expect(matchesLock(folder)).toBe(false);
  expect(matches({ 'node_modules/tool': tool })).toBe(false);
  expect(matches({ ...needed, 'node_modules/tool': { version: '0.9.0' } })).toBe(false);
  expect(matches({ ...needed, 'node_modules/extra': tool })).toBe(true);
  rmSync(join(folder, 'node_modules/tool'), { recursive: true });
  expect(matches(needed)).toBe(false);
});

test.each([
  { filter: 'good', CI: '', code: 0, totals: '1 passed, 0 failed, 1 skipped' },
  { filter: 'good', CI: 'true', code: 1, totals: '1 passed, 0 failed, 1 skipped' },
  { filter: 'good', CI: 'true', maySkip: 'true', code: 0, totals: '1 passed, 0 failed, 1 skipped' },
  { filter: 'broken', CI: '', code: 1, totals: '0 passed, 1 failed, 0 skipped' },
])(
  'the $filter tests with CI=$CI end in $totals and code $code',
  async ({ filter, CI, maySkip = '', code, totals }) => {
    const folder = checkout({
      'good.test.ts': "import { test } from 'vitest'; test('runs', () => {}); test.skip('waits', () => {});",
      'broken.test.ts': "throw new Error('cannot load');",
    });
    const result = await node(folder, ['bin/task.js', 'test', filter], {
      CI,
      BECKON_TEST_MAY_SKIP: maySkip,
      BECKON_TEST_CHROMIUM: process.execPath,
    });
    expect([result.stdout.trimEnd().split('\n').at(-1), result.code]).toEqual([totals, code]);
  },
);

test.runIf(process.platform !== 'win32')('stops when the shell that npm ran it in is killed', async () => {
  const folder = checkout({ 'src/cli/main.ts': "console.log('started'); setInterval(() => {}, 1000);" });
  const env = { ...process.env, npm_lifecycle_event: 'start' };
  const shell = spawn('sh', ['-c', '"$0" bin/beckon.js; true', process.execPath], { cwd: folder, env });
  shell.stdout.on('data', (text) => String(text).includes('started') && shell.kill());
  // Its output closes only when the server, which shares it, has gone too.
  expect(await once(shell, 'close')).toEqual([null, 'SIGTERM']);
});

// npm leaves this field out when it rewrites the lock. Without it, an npm that is too old for `allowScripts` runs
// node-gyp in a clone or a git install, and fails on a machine with no Python, make or Node headers.
test('the lock\'s entry for better-sqlite3 has "gypfile": false, so that no install needs a compiler', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  expect(packages['node_modules/better-sqlite3'].gypfile).toBe(false);
});
