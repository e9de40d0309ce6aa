import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../src/protocol/status.ts';

export interface Beckon {
  pid: number;
  url: string;
  /** From starting the command until its models are loaded. */
  readyMs: number;
  status(): Promise<Status>;
  stop(): Promise<void>;
}

/** Starts the real command in a scratch home, with none of the user's own settings, and waits until it is ready. */
export async function launchBeckon(
  settings: Record<string, string>,
  furnish?: (home: string) => Promise<void>,
): Promise<Beckon> {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'));
  await furnish?.(join(home, '.beckon'));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('BECKON_'));
  const scratch = { HOME: home, USERPROFILE: home, BECKON_PORT: '0', BECKON_PUBLIC_PORT: '0' };
  const start = performance.now();
  const child = spawn(process.execPath, [join(import.meta.dirname, '../bin/beckon.js'), '--no-open'], {
    env: { ...Object.fromEntries(inherited), ...scratch, ...settings },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  process.once('exit', () => {
    child.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  const portFile = join(home, '.yumii', 'backend.port');
  for (; child.exitCode === null && child.signalCode === null; await sleep(25)) {
    if (!existsSync(portFile)) continue;
    const url = `http://127.0.0.1:${readFileSync(portFile, 'utf8')}`;
    const status = async (): Promise<Status> => (await fetch(`${url}/api/status`)).json() as Promise<Status>;
    const { audio_ready, models } = await status();
    if (models.error) throw new Error(models.error);
    if (!audio_ready || !models.ready) continue;
    const stop = async (): Promise<void> => {
      child.kill();
      await exited;
    };
    return { pid: child.pid as number, url, readyMs: performance.now() - start, status, stop };
  }
  throw new Error('Beckon stopped before it was ready.');
}
