import type { LookupFunction } from 'node:net';
import type { Agent, Dispatcher, Response } from 'undici';
import { type AddressGuard, AddressRefused } from './address-guard.ts';

export interface GuardedRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** Must end the call in time: nothing else does. */
  signal: AbortSignal;
  /** How many redirects to follow, each through the guard and as a GET. With none, a 3xx is returned as it is. */
  redirects?: number;
}

/** The HTTP client for every address that a user, a model or a page names. */
export interface GuardedHttp {
  check: AddressGuard['check'];
  /** Fails with `AddressRefused`, the signal's reason, or an error that names the network's fault. */
  fetch(address: string, request: GuardedRequest): Promise<Response>;
  /** The same with no redirect or decompression, and far less garbage. The caller must read the body. */
  post(address: string, request: Pick<GuardedRequest, 'headers' | 'body' | 'signal'>): Promise<Dispatcher.ResponseData>;
  close(): Promise<void>;
}

export function createGuardedHttp(guard: AddressGuard): GuardedHttp {
  let agents: { guarded: Agent; exempt: Agent } | undefined;

  // The socket dials the very addresses that were checked, so a name cannot change its answer in between.
  const lookup: LookupFunction = (hostname, _options, callback) =>
    void guard.resolve(hostname).then(
      (addresses) => callback(null, addresses),
      (error) => callback(error, []),
    );

  async function dial<Reply>(
    url: URL,
    request: GuardedRequest,
    call: (undici: typeof import('undici'), options: GuardedRequest & { dispatcher: Agent }) => Promise<Reply>,
  ): Promise<Reply> {
    const undici = await import('undici');
    agents ??= {
      guarded: new undici.Agent({ connect: { lookup, autoSelectFamily: true } }),
      exempt: new undici.Agent(),
    };
    const dispatcher = guard.exempts(url) ? agents.exempt : agents.guarded;
    const headers = { 'user-agent': 'Beckon', ...request.headers };
    return call(undici, { ...request, headers, dispatcher }).catch((error: Error) => {
      request.signal.throwIfAborted();
      const cause = (error.cause ?? error) as NodeJS.ErrnoException;
      throw cause instanceof AddressRefused
        ? cause
        : new Error(`${url.host} could not be reached (${cause.code ?? cause.message}).`);
    });
  }

  async function fetch(address: string, { redirects = 0, ...request }: GuardedRequest): Promise<Response> {
    const url = guard.parse(address);
    const response = await dial(url, request, (undici, all) => undici.fetch(url, { ...all, redirect: 'manual' }));
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location || redirects === 0) return response;
    await response.body?.cancel();
    const next = URL.parse(location, url.href);
    const kept = next?.origin === url.origin ? request.headers : undefined;
    return fetch(next?.href ?? '', { signal: request.signal, headers: kept, redirects: redirects - 1 });
  }

  return {
    check: guard.check,
    fetch,
    async post(address, request) {
      const url = guard.parse(address);
      return dial(url, request, (undici, all) => undici.request(url, { ...all, method: 'POST' }));
    },
    close: async () => void (await Promise.all(Object.values(agents ?? {}).map((agent) => agent.destroy()))),
  };
}
