import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';

/** What only the environment can set. */
export interface Environment {
  home: string;
  modelsDir: string;
  /** Where clients of the local API look for the port. */
  portFile: string;
  /** The owner listener takes the first of these that is free. */
  ports: number[];
  allowedOrigins: string[];
  allowedHosts: string[];
  logLevel: string;
}

const WALKED_PORTS = Array.from({ length: 12 }, (_, step) => 8000 + step);
const LOG_LEVELS = ['debug', 'info', 'warn', 'error'];

const list = (value = ''): string[] => value.split(',').flatMap((item) => item.trim() || []);

function port(name: string, value: string): number {
  if (/^\d{1,5}$/.test(value.trim()) && Number(value) <= 65_535) return Number(value);
  throw new SetupError(`${name} is "${value}", but must be a port number from 0 to 65535.`);
}

export function readEnvironment(env: NodeJS.ProcessEnv): Environment {
  const home = resolve(env.BECKON_HOME || join(homedir(), '.beckon'));
  const logLevel = env.BECKON_LOG_LEVEL?.toLowerCase() || 'info';
  if (!LOG_LEVELS.includes(logLevel)) throw new SetupError(`BECKON_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}.`);
  return {
    home,
    modelsDir: resolve(env.BECKON_MODELS_DIR || join(home, 'models')),
    portFile: join(homedir(), '.yumii', 'backend.port'),
    ports: env.BECKON_PORT ? [port('BECKON_PORT', env.BECKON_PORT)] : WALKED_PORTS,
    allowedOrigins: list(env.YUMII_ALLOWED_ORIGINS),
    allowedHosts: list(env.YUMII_ALLOWED_HOSTS),
    logLevel,
  };
}
