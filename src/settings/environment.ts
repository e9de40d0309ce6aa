import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';
import { parsePort } from './parse-port.ts';

/** What only the environment can set. */
export interface Environment {
  home: string;
  /** Of PostgreSQL. It may hold a password. */
  databaseUrl: string | undefined;
  modelsDir: string;
  /** Where clients of the local API look for the port. */
  portFile: string;
  /** The owner listener takes the first of these that is free. */
  ports: number[];
  allowedOrigins: string[];
  allowedHosts: string[];
  public: { host: string; port: number; portChosen: boolean; url: string | undefined };
  trustedProxies: string[];
  /** `host:port` pairs that may be called although they are private. */
  privateTargets: string[];
  logLevel: string;
  logTo: 'file' | 'stdout';
}

const WALKED_PORTS = Array.from({ length: 12 }, (_, step) => 8000 + step);
const LOG_LEVELS = ['debug', 'info', 'warn', 'error'];

const list = (value = ''): string[] => value.split(',').flatMap((item) => item.trim() || []);

function port(name: string, value: string): number {
  const number = parsePort(value);
  if (number !== undefined) return number;
  throw new SetupError(`${name} is "${value}", but must be a port number from 0 to 65535.`);
}

function matching(name: string, env: NodeJS.ProcessEnv, pattern: RegExp, example: string): string[] {
  const wrong = list(env[name]).find((item) => !pattern.test(item));
  if (wrong) throw new SetupError(`${name} holds "${wrong}", but must be like ${example}.`);
  return list(env[name]);
}

/** The value is never quoted, because of its password. */
function databaseUrl(value = ''): string | undefined {
  const url = value.trim();
  if (!url) return undefined;
  // An @ after the host means that a password has spilled into what messages show as the address.
  if (/^postgres(ql)?:\/\/[^/?#]*(\/[^@?#]*)?(\?[^#]*)?$/.test(url) && URL.canParse(url)) return url;
  throw new SetupError(
    'BECKON_DATABASE_URL must be like postgres://user:password@host:5432/database, with any / ? # or @ in the password percent-encoded.',
  );
}

export function readEnvironment(env: NodeJS.ProcessEnv): Environment {
  const home = resolve(env.BECKON_HOME || join(homedir(), '.beckon'));
  const logLevel = env.BECKON_LOG_LEVEL?.toLowerCase() || 'info';
  if (!LOG_LEVELS.includes(logLevel)) throw new SetupError(`BECKON_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}.`);
  const logTo = env.BECKON_LOG_TO || 'file';
  if (logTo !== 'file' && logTo !== 'stdout') throw new SetupError('BECKON_LOG_TO must be file or stdout.');
  return {
    home,
    databaseUrl: databaseUrl(env.BECKON_DATABASE_URL),
    modelsDir: resolve(env.BECKON_MODELS_DIR || join(home, 'models')),
    portFile: join(homedir(), '.yumii', 'backend.port'),
    ports: env.BECKON_PORT ? [port('BECKON_PORT', env.BECKON_PORT)] : WALKED_PORTS,
    allowedOrigins: list(env.YUMII_ALLOWED_ORIGINS),
    allowedHosts: list(env.YUMII_ALLOWED_HOSTS),
    public: {
      host: env.BECKON_PUBLIC_HOST || '127.0.0.1',
      port: port('BECKON_PUBLIC_PORT', env.BECKON_PUBLIC_PORT || '8100'),
      portChosen: Boolean(env.BECKON_PUBLIC_PORT),
      url: matching('BECKON_PUBLIC_URL', env, /^https?:\/\/[^\s?#'"]+$/, 'https://beckon.example')[0]?.replace(
        /\/+$/,
        '',
      ),
    },
    trustedProxies: matching(
      'BECKON_TRUST_PROXY',
      env,
      /^(loopback|[\d.]{7,}(\/\d+)?|[\da-f]*:[\da-f:.]+(\/\d+)?)$/i,
      '127.0.0.1 or 10.0.0.0/8',
    ),
    privateTargets: matching('BECKON_PRIVATE_TARGETS', env, /^[^\s/]+:\d+$/, 'nas.lan:8080'),
    logLevel,
    logTo,
  };
}
