import { existsSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { SetupError } from '../../protocol/setup-error.ts';
import type { ServicePlan } from './plan-service.ts';

const ROOT = resolve(import.meta.dirname, '../../..');
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

const example = (name: string): string => readFileSync(join(ROOT, 'deploy', name), 'utf8');

/** One word of a unit file. */
function quoted(word: string): string {
  if (/\p{Cc}/u.test(word)) throw new SetupError(`systemd cannot be given ${JSON.stringify(word)}.`);
  return (/^[\w./:=@+,%-]+$/.test(word) ? word : JSON.stringify(word)).replaceAll('%', '%%');
}

/** This Node comes first. Should it go away, as one from npm's cache may, the launcher starts from the next. */
function servicePath(): string {
  const withNpm = (process.env.PATH ?? '').split(delimiter).find((folder) => existsSync(join(folder, 'npm')));
  return [...new Set([dirname(process.execPath), ...(withNpm ? [resolve(withNpm)] : []), ...SYSTEM_PATH])].join(':');
}

function unit({ environment: { home, modelsDir }, voice }: ServicePlan): string {
  const script = join(ROOT, 'bin', 'beckon.js').replaceAll('$', () => '$$');
  // A checkout builds its own pages when it starts.
  const writable = [home, modelsDir, ...(existsSync(join(ROOT, 'src')) ? [ROOT] : [])];
  const directives: Record<string, string[]> = {
    User: [userInfo().username],
    ExecStart: ['/usr/bin/env', 'node', script, '--no-open', ...(voice ? [] : ['--no-voice'])],
    Environment: [`BECKON_HOME=${home}`, `HOME=${home}`, 'BECKON_LOG_TO=stdout', `PATH=${servicePath()}`],
    ReadWritePaths: writable.filter((path) => dirname(path) !== home),
  };
  return example('beckon.service').replace(/^(\w+)=.*/gm, (line, name) =>
    directives[name] ? `${name}=${directives[name].map(quoted).join(' ')}` : line,
  );
}

/** The files of `deploy/`, filled in for this install. Without a public address there is nothing for a proxy to do. */
export function deployFiles(plan: ServicePlan): Record<string, string> {
  const { url, host, port } = plan.environment.public;
  if (!url?.startsWith('https:')) return { 'beckon.service': unit(plan) };
  const address = new URL(url);
  const local = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  const proxy = (name: string): string =>
    example(name).replace('127.0.0.1:8100', `${local.includes(':') ? `[${local}]` : local}:${port}`);
  return {
    'beckon.service': unit(plan),
    Caddyfile: proxy('Caddyfile').replace('beckon.example', address.host),
    'nginx.conf': proxy('nginx.conf')
      .replace(/443(?= ssl)/g, address.port || '443')
      .replaceAll('beckon.example', address.hostname),
  };
}
