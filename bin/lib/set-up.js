import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { matchesLock } from './matches-lock.js';
import { npmCommand } from './npm-command.js';
import { Failure, root } from './run.js';
import { ON_STDERR, runStep, runTool } from './run-tool.js';
import { takeTurns } from './take-turns.js';

/** An installed package comes built, and without its source. */
export const isCheckout = existsSync(join(root, 'src'));

const PAGES_STAMP = join(root, 'dist', 'web.sha256');

/** Brings a checkout's dependencies and pages up to date. */
export async function setUp() {
  await installDependencies();
  await ensure(pagesAreFresh, async () => {
    console.error('Building the pages…');
    const hash = hashPageSources();
    rmSync(PAGES_STAMP, { force: true });
    const options = { stdio: ON_STDERR, env: { ...process.env, NODE_ENV: 'production' } };
    if (!(await runTool('vite', ['build', '--config', 'web/vite.config.ts', '--logLevel', 'error'], options))) {
      throw new Failure('Could not build the pages. The reason is above.');
    }
    writeFileSync(PAGES_STAMP, hash);
  });
}

export function installDependencies() {
  return ensure(
    () => matchesLock(root),
    async () => {
      console.error('Installing dependencies…');
      // Not `npm ci`, which would empty node_modules under a Beckon that is running.
      const options = ['--no-save', '--ignore-scripts', '--include=dev', '--include=optional', '--prefix', '.'];
      const { program, args, env } = npmCommand(['install', ...options]);
      if (!(await runStep(program, args, { env, stdio: ON_STDERR }))) {
        throw new Failure('Could not install the dependencies. Check that npm can reach its registry, and try again.');
      }
    },
  );
}

async function ensure(isDone, work) {
  if (!isDone()) await takeTurns(join(root, '.setup.lock'), () => isDone() || work());
}

function pagesAreFresh() {
  const built = existsSync(PAGES_STAMP) && existsSync(join(root, 'dist', 'web'));
  return built && readFileSync(PAGES_STAMP, 'utf8') === hashPageSources();
}

function hashPageSources() {
  const sources = ['web', 'src/protocol']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => !/\.test\.tsx?$|node_modules/.test(path) && statSync(join(root, path)).isFile());
  const hash = createHash('sha256');
  for (const path of ['package-lock.json', ...sources.sort()]) hash.update(path).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}
