import { accessSync, constants, existsSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../settings/environment.ts';
import type { Home } from '../home/open-home.ts';
import { isPortFree } from '../is-port-free.ts';
import { sizeText } from '../terminal/output.ts';
import type { Finding } from './finding.ts';

/** Room for the database to grow, and for the default models while they are converted. */
const DISK = { least: 100e6, ample: 3e9 };
const HEALTH_TIMEOUT_MS = 5000;

const nearestExisting = (path: string): string =>
  existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function checkHome({ home }: Environment): Finding {
  const folder = nearestExisting(home);
  if (!statSync(folder).isDirectory() || !isWritable(folder)) {
    const advice = 'Give it to the user who runs Beckon, or set BECKON_HOME.';
    return { status: 'fail', detail: `${folder} is not a folder that can be written.`, advice };
  }
  if (folder !== home) return { status: 'ok', detail: `${home} will be made at the first start.` };
  const files = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = [home, ...files.map(({ name }) => join(home, name))];
  const locked = paths.find((path) => existsSync(path) && !isWritable(path));
  if (locked)
    return { status: 'fail', detail: `${locked} cannot be written.`, advice: 'Give it to the user who runs Beckon.' };
  // Windows has no such modes.
  const isOpen = (path: string): boolean => Boolean((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077);
  const open = process.platform === 'win32' ? undefined : paths.find(isOpen);
  if (!open) return { status: 'ok', detail: home };
  return { status: 'warn', detail: `${open} is not private.`, advice: `Run: chmod -R go= "${home}"` };
}

export function checkDisk({ home, modelsDir }: Environment): Finding {
  const [tightest] = [home, modelsDir]
    .map((path) => ({ path, ...statfsSync(nearestExisting(path)) }))
    .map(({ path, bavail, bsize }) => ({ path, free: bavail * bsize }))
    .sort((a, b) => a.free - b.free);
  const { path, free } = tightest as { path: string; free: number };
  const detail = `${sizeText(free)} is free for ${path}`;
  if (free >= DISK.ample) return { status: 'ok', detail };
  return {
    status: free < DISK.least ? 'fail' : 'warn',
    detail,
    advice: 'Free some space. "beckon models remove" may help.',
  };
}

export async function checkOwnerPort({ environment: { ports }, addresses, server }: Home): Promise<Finding> {
  if (server) {
    return server.send('GET', '/health', { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) }).then(
      () => ({ status: 'ok', detail: `Beckon is at ${addresses?.owner}` }),
      () => ({
        status: 'fail',
        detail: `${addresses?.owner} does not answer.`,
        advice: 'Stop Beckon, and start it again.',
      }),
    );
  }
  if (addresses) return { status: 'off', detail: 'Beckon is running with --public-only.' };
  for (const port of ports) {
    if (await isPortFree(port)) return { status: 'ok', detail: `Beckon is not running. Port ${port} is free.` };
  }
  return { status: 'fail', detail: `Taken: ${ports.join(', ')}.`, advice: 'Set BECKON_PORT to a free port.' };
}

export async function checkPublicPort({ environment, addresses }: Home): Promise<Finding> {
  const { host, port, portChosen } = environment.public;
  if (addresses?.public) return { status: 'ok', detail: `Signals and visitors reach it at ${addresses.public}` };
  if (!addresses && (await isPortFree(port, host))) return { status: 'ok', detail: `Port ${port} is free.` };
  return {
    status: portChosen && !addresses ? 'fail' : 'warn',
    detail: `${addresses ? 'The public listener is not up' : `Port ${port} on ${host} cannot be used`}, so signals and visitors cannot reach Beckon.`,
    advice: 'Set BECKON_PUBLIC_PORT to a free port, or correct BECKON_PUBLIC_HOST, and start Beckon again.',
  };
}
