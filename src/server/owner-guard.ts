import type { Environment } from '../settings/environment.ts';
import type { Listener } from './create-listener.ts';
import { HttpError } from './http-error.ts';

const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '[::1]'];

const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

const nameOf = (host: string): string => host.toLowerCase().replace(/:\d+$/, '');

/**
 * The local API has no password, so this is what keeps other sites' pages out of it: the Host check stops DNS
 * rebinding, and the Origin check stops cross-site requests and sockets before they have any effect.
 */
export function guardOwner(app: Listener, allowed: Pick<Environment, 'allowedHosts' | 'allowedOrigins'>): void {
  const hosts = new Set([...LOOPBACK_HOSTS, ...allowed.allowedHosts.map(nameOf)]);
  const origins = new Set(allowed.allowedOrigins.map((origin) => origin.toLowerCase().replace(/\/$/, '')));

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(PAGE_HEADERS);
    const host = request.headers.host?.toLowerCase() ?? '';
    if (!hosts.has(nameOf(host))) {
      throw new HttpError(400, 'This Host is not allowed. Use 127.0.0.1, or add the name to YUMII_ALLOWED_HOSTS.');
    }
    const { origin } = request.headers;
    if (origin === undefined) return;
    // The Host as sent counts too, since a tunnel or proxy changes the port that the browser sees.
    const own = [host, ...LOOPBACK_HOSTS.map((name) => `${name}:${request.socket.localPort}`)];
    const ownOrigins = [...own.map((address) => `http://${address}`), `https://${host}`];
    if (!ownOrigins.includes(origin) && !origins.has(origin)) {
      throw new HttpError(403, 'This Origin is not allowed. Add it to YUMII_ALLOWED_ORIGINS.');
    }
    reply.headers({ 'access-control-allow-origin': origin, vary: 'Origin' });
    if (request.method !== 'OPTIONS') return;
    return reply
      .code(204)
      .header('access-control-allow-methods', 'GET, POST, PUT, PATCH, DELETE')
      .header('access-control-allow-headers', request.headers['access-control-request-headers'] ?? 'content-type')
      .send();
  });
}
