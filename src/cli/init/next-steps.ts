import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { asRoot, hasSystemd, installSteps, shellLine } from './install-service.ts';
import type { ServicePlan } from './plan-service.ts';

const section = (heading: string, ...lines: string[]): string => [heading, ...lines].join('\n    ');

function starting(plan: ServicePlan, installed: boolean): string {
  if (installed) return section('Beckon is running, and starts with the machine. Its log:', 'journalctl -u beckon -f');
  const steps = installSteps(plan).map(shellLine);
  if (hasSystemd()) return section('From an account that may become root, start or restart the service:', ...steps);
  return `${section('systemd is not running here. Start Beckon with:', plan.voice ? 'beckon' : 'beckon --no-voice')}
${section('Or, under systemd:', ...steps)}`;
}

function proxying({ environment: { home, public: outside } }: ServicePlan): string {
  if (!outside.url?.startsWith('https:')) {
    return section('For signals and visitors from outside, give it an address:', 'beckon init --url beckon.example');
  }
  const name = new URL(outside.url).hostname;
  const copy = (file: string, to: string): string =>
    shellLine(asRoot('install', '-m', '644', join(home, 'deploy', file), to));
  const run = (line: string): string => asRoot(line).join(' ');
  return [
    section(
      `Point ${name} at this machine, and put a proxy in front. With Caddy:`,
      copy('Caddyfile', '/etc/caddy/beckon.caddy'),
      `grep -q beckon.caddy /etc/caddy/Caddyfile || echo 'import beckon.caddy' | ${run('tee -a /etc/caddy/Caddyfile')}`,
      run('systemctl reload caddy'),
    ),
    section(
      'Or with nginx:',
      run(`certbot certonly --nginx -d ${name} --deploy-hook 'systemctl reload nginx'`),
      copy('nginx.conf', '/etc/nginx/conf.d/beckon.conf'),
      run('systemctl reload nginx'),
    ),
    section('Then check it:', `curl ${outside.url}/ready`),
  ].join('\n');
}

function tunnelling({ environment: { ports, public: outside } }: ServicePlan): string {
  // The address and port at which this very session reached the machine.
  const [, , address, sshPort = '22'] = process.env.SSH_CONNECTION?.split(' ') ?? [];
  const host = outside.url ? new URL(outside.url).hostname : (address ?? hostname());
  const login = `${process.env.SUDO_USER ?? userInfo().username}@${host}`;
  return section(
    'The dashboard has no password, so only this machine reaches it. On your own computer, run this and open the address:',
    shellLine(['ssh', '-N', '-L', `8080:127.0.0.1:${ports[0]}`, ...(sshPort === '22' ? [] : ['-p', sshPort]), login]),
    'http://127.0.0.1:8080/dashboard.html',
  );
}

export const nextSteps = (plan: ServicePlan, installed: boolean): string =>
  [starting(plan, installed), proxying(plan), tunnelling(plan)].join('\n\n');
