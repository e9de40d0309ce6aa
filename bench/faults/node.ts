import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { until } from './until.ts';

/** One Beckon process, through all its lives. */
export interface Node {
  name: string;
  /** Its public address, while a load balancer would send it requests. */
  url: string | undefined;
  ownerUrl: string | undefined;
  pid(): number;
  /** What it has printed, last life last. */
  output(): string;
  start(): Promise<void>;
  /** Resolves to the exit code. */
  stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<number | null>;
  /** Returns the function that wakes it. */
  freeze(): () => void;
}

const COMMAND = join(import.meta.dirname, '../../bin/beckon.js');

/** `user` is a scratch folder that stands for the user's own. `onDeath` hears of an exit that nobody asked for. */
export function createNode(
  name: string,
  { user, flags, env }: { user: string; flags: string[]; env: Record<string, string> },
  onDeath: (what: string) => void,
): Node {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([key]) => !/^(BECKON|YUMII)_/.test(key)));
  const own = { HOME: user, USERPROFILE: user, BECKON_PORT: '0', BECKON_PUBLIC_PORT: '0' };
  let child: ChildProcess | undefined;
  let output = '';

  const node: Node = {
    name,
    url: undefined,
    ownerUrl: undefined,
    pid: () => child?.pid as number,
    output: () => output,
    async start() {
      const born = spawn(process.execPath, [COMMAND, '--no-open', '--no-voice', ...flags], {
        env: { ...inherited, ...own, ...env },
      });
      child = born;
      const from = output.length;
      for (const stream of [born.stdout, born.stderr]) stream.on('data', (text) => (output += text));
      born.once('exit', (code, signal) => {
        if (child !== born) return;
        child = node.url = undefined;
        onDeath(`${name} stopped by itself (${signal ?? code}): ${output.slice(-500)}`);
      });
      const printed = (pattern: RegExp): Promise<string> =>
        until(`${name} started`, () => {
          if (child !== born) throw new Error(`${name} did not start.`);
          return pattern.exec(output.slice(from))?.[1];
        });
      if (!flags.includes('--public-only')) node.ownerUrl = await printed(/Beckon is at (\S+)\s/);
      node.url = await printed(/reach it at (\S+)\s/);
    },
    async stop(signal) {
      const dying = child;
      // Nothing more is sent to its port, which another program may take.
      child = node.url = undefined;
      if (!dying) return null;
      dying.kill(signal);
      return (await once(dying, 'exit'))[0];
    },
    freeze() {
      const { url } = node;
      node.url = undefined;
      child?.kill('SIGSTOP');
      return () => {
        if (child?.kill('SIGCONT')) node.url = url;
      };
    },
  };
  return node;
}
