import { BeckonError } from './beckon-error.ts';

export interface ClientOptions {
  /** The owner listener, such as `http://127.0.0.1:8000`, or with a `key` the public one. */
  url: string;
  key?: string;
  /** Stands in for the global `fetch`, to add a timeout or a proxy. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Call {
  query?: object;
  /** Sent as JSON, unless it is a `FormData`. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface Transport {
  /** Any call, with its reply unread. Fails with a `BeckonError` unless the status is 2xx. */
  send(method: string, path: string, call?: Call): Promise<Response>;
  get<Reply>(path: string, query?: object): Promise<Reply>;
  write<Reply>(method: 'POST' | 'PUT' | 'PATCH' | 'DELETE', path: string, body?: unknown): Promise<Reply>;
}

/** An id as one segment of a path. Addresses resolve dots, so that `..` would turn a call on a trigger into one on its bot. */
export function segment(id: string): string {
  if (typeof id !== 'string' || /^\.{0,2}$/.test(id)) throw new TypeError(`${JSON.stringify(id)} is not an id.`);
  return encodeURIComponent(id);
}

export function createTransport({ url, key, fetch = globalThis.fetch }: ClientOptions): Transport {
  const base = new URL(url).href.replace(/\/+$/, '');

  async function send(method: string, path: string, { query, body, headers, signal }: Call = {}): Promise<Response> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query ?? {})) if (value != null) search.set(name, String(value));
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${base}${path}${search.size ? `?${search}` : ''}`, {
      method,
      headers: {
        ...(isJson && { 'content-type': 'application/json' }),
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
      body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
      signal,
    });
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const reply = (await response.json().catch(() => null)) as { detail?: string } | null;
    throw new BeckonError(reply?.detail ?? `${base} answered ${response.status}.`, response.status);
  }

  const json = async <Reply>(sent: Promise<Response>): Promise<Reply> => (await sent).json() as Promise<Reply>;
  return {
    send,
    get: (path, query) => json(send('GET', path, { query })),
    write: (method, path, body) => json(send(method, path, { body })),
  };
}
