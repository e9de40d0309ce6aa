import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { SetupError } from '../protocol/setup-error.ts';
import type { Environment } from '../settings/environment.ts';
import { announcePort } from './announce-port.ts';
import type { ApiKeys } from './api-keys.ts';
import { createListener, type Listener } from './create-listener.ts';
import { HttpError } from './http-error.ts';
import { listenOnFreePort } from './listen-on-free-port.ts';
import { guardOwner } from './owner-guard.ts';
import { requireKey } from './require-key.ts';
import { traceRequests } from './trace-requests.ts';

/** The local API has no password, so nothing that must be reachable from outside shares its port. */
export interface Listeners {
  /** Loopback only, behind the Host and Origin guards. */
  owner: Listener;
  /** Open to anyone: each route checks its own signature or token. */
  public: Listener;
  /** Adds routes under `/v1/dashboard` to both. It calls `routes` twice, so they must keep no state of their own. */
  dashboard(routes: (app: Listener) => void): void;
  /** The base of the addresses that are handed out. */
  publicUrl(): string;
  /** Resolves to the address of each listener that is up. */
  listen(publicOnly: boolean): Promise<{ owner?: string; public?: string }>;
  close(): Promise<void>;
}

export function createListeners(environment: Environment, keys: ApiKeys, log: Logger): Listeners {
  const { host, port, url, portChosen } = environment.public;
  const owner = createListener(log);
  const outside = createListener(log, environment.trustedProxies);
  for (const app of [owner, outside]) traceRequests(app, log);
  guardOwner(owner, environment);

  function publicUrl(): string {
    const bound = (outside.server.address() as AddressInfo | null)?.port ?? port;
    const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
    return url ?? `http://${name.includes(':') ? `[${name}]` : name}:${bound}`;
  }

  // From a hook, so that it answers before any body is parsed.
  owner.addHook('onRequest', async (request) => {
    if (!request.url.startsWith('/v1/hooks/')) return;
    throw new HttpError(404, `Signals go to the public listener: ${publicUrl()}${request.url}`);
  });

  async function listenPublicly(required: boolean): Promise<string | undefined> {
    try {
      await outside.listen({ host, port });
      return publicUrl();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const why = code === 'EADDRINUSE' ? `Port ${port} is taken` : message;
      const advice = `${why}, so signals and visitors cannot reach Beckon. Set BECKON_PUBLIC_PORT or BECKON_PUBLIC_HOST.`;
      if (required) throw new SetupError(advice);
      log.warn(advice);
    }
  }

  return {
    owner,
    public: outside,
    dashboard(routes) {
      const prefix = '/v1/dashboard';
      owner.register(async (scope: Listener) => routes(scope), { prefix });
      outside.register(
        async (scope: Listener) => {
          requireKey(scope, keys);
          routes(scope);
        },
        { prefix },
      );
    },
    publicUrl,
    async listen(publicOnly) {
      if (publicOnly) return { public: await listenPublicly(true) };
      const ownerPort = await listenOnFreePort(owner, environment.ports);
      const publicAddress = await listenPublicly(portChosen);
      announcePort(environment.portFile, ownerPort, log);
      return { owner: `http://127.0.0.1:${ownerPort}`, public: publicAddress };
    },
    close: async () => void (await Promise.all([owner.close(), outside.close()])),
  };
}
