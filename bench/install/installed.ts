import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { npmCommand } from '../../bin/lib/npm-command.js';

/** Someone with this Node first on the PATH, a home folder, and a project that Beckon is installed in. */
export interface User {
  node: string;
  home: string;
  project: string;
  env?: NodeJS.ProcessEnv;
}

export interface Served {
  owner?: string;
  public: string;
  stop(): Promise<void>;
}

/** Nothing of Beckon's or npm's is passed on. Only the ports are set, so that a Beckon in daily use is not in the way. */
function envOf({ node, home, env }: User): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(BECKON_|YUMII_|npm_|NODE_COMP|PATH$)/i.test(name),
  );
  const PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const ports = { BECKON_PORT: '0', BECKON_PUBLIC_PORT: '0' };
  return { ...Object.fromEntries(inherited), PATH, HOME: home, USERPROFILE: home, ...ports, ...env };
}

const commandOf = ({ project }: User): string => join(project, 'node_modules', 'beckon', 'bin', 'beckon.js');

export async function runNpm(user: User, words: string[], cwd = user.project): Promise<string> {
  const { program, args, env } = npmCommand(words, envOf(user));
  return (await promisify(execFile)(program === process.execPath ? user.node : program, args, { cwd, env })).stdout;
}

export async function runBeckon(user: User, args: string[]): Promise<string> {
  const options = { cwd: user.project, env: envOf(user) };
  return (await promisify(execFile)(user.node, [commandOf(user), ...args], options)).stdout;
}

/** Starts the installed command, and waits until its models are loaded. */
export async function serve(user: User, flags: string[]): Promise<Served> {
  const addresses = join(user.home, '.beckon', 'server.json');
  rmSync(addresses, { force: true });
  const child = spawn(user.node, [commandOf(user), ...flags], { cwd: user.project, env: envOf(user) });
  const closed = once(child, 'close');
  const kill = (): void => void child.kill();
  process.once('exit', kill);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  async function stop(): Promise<void> {
    process.off('exit', kill);
    kill();
    await closed;
  }

  while (!/^Ready/m.test(output) || !existsSync(addresses)) {
    if (child.exitCode !== null || /^Could not (?!write)/m.test(output)) {
      await stop();
      throw new Error(`Beckon did not start:\n${output}`);
    }
    await sleep(50);
  }
  return { ...JSON.parse(readFileSync(addresses, 'utf8')), stop };
}
