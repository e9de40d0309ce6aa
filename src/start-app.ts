import type { Logger } from 'pino';
import type { Core } from './core.ts';
import { claimHome } from './db/claim-home.ts';
import type { Status } from './protocol/status.ts';
import { type Environment, readEnvironment } from './settings/environment.ts';
import { openLog } from './settings/open-log.ts';
import { openSettings, type Settings } from './settings/settings.ts';
import type { Speech } from './voice/open-speech.ts';

export interface AppOptions {
  env: NodeJS.ProcessEnv;
  voice: boolean;
  publicOnly: boolean;
  /** Shows a warning to whoever started Beckon. */
  tell(message: string): void;
}

export interface App {
  /** The address of each listener that is up. */
  urls: { owner?: string; public?: string };
  log: Logger;
  status(): Status;
  /** Resolves if this server must stop, because another has taken its place as the owner node. */
  ousted: Promise<Error>;
  /** How long `stop` may take. */
  stopWithinMs: number;
  stop(): Promise<void>;
}

/** What is opened before the rest of Beckon is loaded. */
export interface Groundwork extends Pick<AppOptions, 'env' | 'publicOnly'>, Pick<Core, 'log' | 'onStop'> {
  environment: Environment;
  ownSettings: Settings;
  speech: Speech | undefined;
}

async function layGroundwork(
  { env, voice, publicOnly, tell }: AppOptions,
  onStop: Core['onStop'],
): Promise<Groundwork> {
  const environment = readEnvironment(env);
  const { home, modelsDir } = environment;
  onStop(claimHome(home));
  const ownSettings = openSettings(home, env);
  const log = openLog(home, environment.logLevel, tell, environment.logTo);
  onStop(ownSettings.watch(log));
  const voices = voice && !publicOnly ? await import('./voice/open-speech.ts') : undefined;
  const speech = voices?.openSpeech(ownSettings, modelsDir, log);
  for (const slot of speech?.slots ?? []) onStop(slot.close);
  return { env, publicOnly, environment, ownSettings, log, speech, onStop };
}

/** Starts serving. Models go on loading after it resolves. */
export async function startApp(options: AppOptions): Promise<App> {
  const cleanups: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    const cleanup = cleanups.pop();
    // One that fails must not leave the database open, or the home claimed.
    if (cleanup) await Promise.resolve().then(cleanup).finally(stop);
  }
  try {
    const groundwork = await layGroundwork(options, (cleanup) => cleanups.push(cleanup));
    // Loaded only now, so that the speech processes start meanwhile on another core.
    const { wire } = await import('./app.ts');
    return { ...(await wire(groundwork)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
