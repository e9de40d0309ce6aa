import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;

export interface Server {
  pid: number;
  url: string;
  /** From starting the command until it is ready. */
  readyMs: number;
  stop(): Promise<void>;
}

/** An empty folder that is removed when the benchmark ends. */
export function scratchHome(): string {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'));
  process.setMaxListeners(0).once('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  return home;
}

/** Starts a command that ends with the benchmark at the latest, and asks `readyAt` until that gives its address. */
export async function startProcess(
  [command = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
  readyAt: () => Promise<string | undefined>,
): Promise<Server> {
  const start = performance.now();
  const child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  process.prependOnceListener('exit', () => child.kill('SIGKILL'));
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  for (; child.exitCode === null && child.signalCode === null; await sleep(POLL_MS)) {
    const url = await readyAt();
    if (url) return { pid: child.pid as number, url, readyMs: performance.now() - start, stop };
  }
  throw new Error(`${args.join(' ')} stopped before it was ready.`);
}

/** For a peer that cannot be told to choose its own port. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
