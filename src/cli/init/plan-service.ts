import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../protocol/setup-error.ts';
import { type Environment, readEnvironment } from '../../settings/environment.ts';
import { SETTING_KEYS } from '../../settings/keys.ts';
import type { Home } from '../home/open-home.ts';
import type { InitOptions } from '../init.ts';
import { isPortFree } from '../is-port-free.ts';
import type { Questions } from './questions.ts';

export interface ServicePlan {
  /** For `beckon.env`. */
  variables: Record<string, string>;
  /** As the service will have it. */
  environment: Environment;
  voice: boolean;
}

/** This shell's variables that the service needs too. Settings are not among them, since they have files of their own. */
const isForService = (name: string): boolean =>
  /^(BECKON|YUMII)_|^HF_(ENDPOINT|TOKEN)$/.test(name) &&
  !/^BECKON_(HOME|LOG_TO|TEST_.*|.*_SECRET)$/.test(name) &&
  !SETTING_KEYS.some((key) => name === `BECKON_${key}`);

/** The name goes into the proxies' files, so nothing but a plain host will do. */
function cleanAddress(typed: string): string {
  const text = typed.trim();
  if (!text) return '';
  const url = URL.parse(text.includes('://') ? text : `https://${text}`);
  if (url?.protocol === 'https:' && url.href === `${url.origin}/` && /^[a-z\d][a-z\d.-]*$/.test(url.hostname)) {
    return url.origin;
  }
  throw new SetupError('The public address must be like https://beckon.example: with https, and with no path.');
}

/** A tunnel needs a port that stays the same, where a desktop takes whichever is free. */
async function ownerPort({ environment: { ports }, addresses }: Home): Promise<string> {
  if (addresses?.owner && ports.length > 1) return new URL(addresses.owner).port;
  for (const port of ports) if (await isPortFree(port)) return String(port);
  return String(ports[0]);
}

export async function planService(home: Home, options: InitOptions, questions: Questions): Promise<ServicePlan> {
  const { environment } = home;
  const saved = environment.public.url ?? '';
  // One that was set by hand stays as it is, whatever its form.
  const clean = (answer: string): string => (answer === saved ? saved : cleanAddress(answer));
  const question = 'The public address for signals and visitors, such as beckon.example';
  const url = clean(
    options.url ?? (await questions.text(saved ? question : `${question} (Enter for none)`, saved, clean)),
  );
  const unit = join(environment.home, 'deploy', 'beckon.service');
  const hadVoice = existsSync(unit) && !readFileSync(unit, 'utf8').includes('--no-voice');
  const voice =
    options.voice ?? (await questions.yesOrNo('Load the speech models, to talk through a tunnel?', hadVoice));

  const inherited = Object.entries(process.env).filter(([name, value]) => value && isForService(name));
  const variables: Record<string, string> = {
    ...(url && { BECKON_TRUST_PROXY: 'loopback' }),
    ...(Object.fromEntries(inherited) as Record<string, string>),
    ...(process.env.BECKON_MODELS_DIR && { BECKON_MODELS_DIR: environment.modelsDir }),
    BECKON_PORT: options.port ?? (await ownerPort(home)),
    BECKON_PUBLIC_PORT: options.publicPort ?? String(environment.public.port),
    BECKON_PUBLIC_URL: url,
  };
  const planned = readEnvironment({ ...variables, BECKON_HOME: environment.home });
  if (new Set([0, ...planned.ports, planned.public.port]).size !== 3) {
    throw new SetupError('A service needs two fixed ports that differ. Give them with --port and --public-port.');
  }
  return { variables, environment: planned, voice };
}
