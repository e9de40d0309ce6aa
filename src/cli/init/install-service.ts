import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ExitError } from '../exit-error.ts';
import { tell } from '../terminal/output.ts';
import type { ServicePlan } from './plan-service.ts';

const START_WITHIN_MS = 60_000;

export const hasSystemd = (): boolean => existsSync('/run/systemd/system');

export const asRoot = (...words: string[]): string[] => (process.getuid?.() === 0 ? words : ['sudo', ...words]);

/** As it would be typed. */
export const shellLine = (words: string[]): string =>
  words.map((word) => (/^[\w./:=@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');

/** The unit is copied and not linked: one that the service could rewrite would be its way to root. */
export const installSteps = ({ environment }: ServicePlan): string[][] => [
  asRoot('install', '-m', '644', join(environment.home, 'deploy', 'beckon.service'), '/etc/systemd/system/'),
  asRoot('systemctl', 'enable', 'beckon'),
  asRoot('systemctl', 'restart', 'beckon'),
];

/** Installs and starts the unit, and waits until Beckon is ready. */
export async function installService(plan: ServicePlan): Promise<void> {
  // Each server writes this when it starts. One that was started by hand would answer in the service's place.
  const startedAt = (): number | undefined =>
    statSync(join(plan.environment.home, 'server.json'), { throwIfNoEntry: false })?.mtimeMs;
  const before = startedAt();
  for (const words of installSteps(plan)) {
    tell(`$ ${shellLine(words)}`);
    const { status, error } = spawnSync(words[0] as string, words.slice(1), { stdio: ['inherit', 2, 2] });
    if (status === 0) continue;
    const steps = installSteps(plan).map(shellLine).join('\n  ');
    throw new ExitError('failed', `${error?.message ?? 'That failed'}. From an account that may, run:\n  ${steps}`);
  }
  const late = AbortSignal.timeout(START_WITHIN_MS);
  for (; !late.aborted; await sleep(250)) {
    const reply = await fetch(`http://127.0.0.1:${plan.environment.ports[0]}/ready`, { signal: late }).catch(() => {});
    if (reply?.ok && startedAt() !== before) return;
  }
  throw new ExitError('failed', 'The service is not ready after a minute. "journalctl -u beckon" says why.');
}
