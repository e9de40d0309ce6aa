// This file and what it imports must parse on old Nodes: no top-level await, `?.` or `??`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import module from 'node:module';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { npmCommand } from './npm-command.js';
import { Failure, root, run } from './run.js';

const REMEMBERED_NODE = join(root, 'node_modules', '.cache', 'beckon', 'node-24');

/** Calls `main` on a Node that Beckon runs on: this one, or else a newer one that repeats the whole command. */
export function launch(main) {
  if (process.env.npm_lifecycle_event === 'start') stopWithParent();
  const started = isSupported(process.versions.node) ? proceed(main) : relaunch();
  started.catch((error) => {
    console.error(error instanceof Failure ? error.message : error);
    process.exit(1);
  });
}

/** On Windows, `kill` ends a process without calling its handlers. */
function stop() {
  if (!process.emit('SIGTERM', 'SIGTERM')) process.kill(process.pid, 'SIGTERM');
}

/** npm passes a signal only to the shell that it started, which dies without passing it on. */
function stopWithParent() {
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    stop();
  }, 500).unref();
}

export function isSupported(version) {
  const [major, minor, patch] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && (minor > 22 || (minor === 22 && patch >= 3)));
}

async function proceed(main) {
  if (process.env.BECKON_RELAUNCHED) {
    delete process.env.BECKON_RELAUNCHED;
    // The channel closes however the launcher dies, SIGKILL included.
    if (!process.connected) return stop();
    process.once('disconnect', stop);
    process.channel.unref();
  }
  const { directory } = module.enableCompileCache();
  // The inference processes start faster with it too.
  if (directory && !process.env.NODE_COMPILE_CACHE) process.env.NODE_COMPILE_CACHE = directory;
  await main();
}

async function relaunch() {
  if (process.env.BECKON_RELAUNCHED) throw new Failure(`npm gave Node ${process.versions.node}. Install Node 24.`);
  console.error(`Node ${process.versions.node} is too old for Beckon, so it runs on Node 24 from npm.`);
  const node = findNode();
  process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const { code, signal } = await run(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, BECKON_RELAUNCHED: '1' },
  });
  process.exit(signal ? 128 + constants.signals[signal] : code);
}

/** npm only fetches it. Running it ourselves is a second faster, and leaves no shell in the way of signals. */
function findNode() {
  const remembered = existsSync(REMEMBERED_NODE) ? readFileSync(REMEMBERED_NODE, 'utf8') : '';
  if (existsSync(remembered)) return remembered;
  const options = ['--yes', '--ignore-scripts=false', '--package=node@24'];
  const { program, args, env } = npmCommand(['exec', ...options, '--', 'node', '-p', 'process.execPath']);
  const { status, stdout } = spawnSync(program, args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  const node = status === 0 ? stdout.trim().split('\n').pop() : '';
  if (!existsSync(node) || node === process.execPath) {
    throw new Failure('Could not get Node 24 through npm. Check the network, or install Node 24 and try again.');
  }
  try {
    mkdirSync(dirname(REMEMBERED_NODE), { recursive: true });
    writeFileSync(REMEMBERED_NODE, node);
  } catch (_readOnlyInstall) {
    // npm is asked again next time.
  }
  return node;
}
