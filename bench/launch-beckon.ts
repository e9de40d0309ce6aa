import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Status } from '../src/protocol/status.ts';
import { type Server, scratchHome, startProcess } from './start-process.ts';

export interface Beckon extends Server {
  status(): Promise<Status>;
}

const statusAt = async (url: string): Promise<Status> => (await fetch(`${url}/api/status`)).json() as Promise<Status>;

/** The address that Beckon or Yumii has left in this home, once its models are loaded. */
export async function companionReadyAt(home: string): Promise<string | undefined> {
  const portFile = join(home, '.yumii', 'backend.port');
  if (!existsSync(portFile)) return undefined;
  const url = `http://127.0.0.1:${readFileSync(portFile, 'utf8')}`;
  // Yumii names its port before it listens.
  const status = await statusAt(url).catch(() => undefined);
  if (status?.models.error) throw new Error(status.models.error);
  return status?.audio_ready && status.models.ready ? url : undefined;
}

/** Starts the real command in a scratch home, with none of the user's own settings, and waits until it is ready. */
export async function launchBeckon(
  settings: Record<string, string>,
  furnish?: (home: string) => Promise<void>,
): Promise<Beckon> {
  const home = scratchHome();
  await furnish?.(join(home, '.beckon'));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('BECKON_'));
  const scratch = { HOME: home, USERPROFILE: home, BECKON_PORT: '0', BECKON_PUBLIC_PORT: '0' };
  const server = await startProcess(
    [process.execPath, join(import.meta.dirname, '../bin/beckon.js'), '--no-open'],
    { ...Object.fromEntries(inherited), ...scratch, ...settings },
    () => companionReadyAt(home),
  );
  return { ...server, status: () => statusAt(server.url) };
}
