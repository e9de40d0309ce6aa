import { createAddressGuard } from '../net/address-guard.ts';
import { createGuardedHttp, type GuardedHttp } from '../net/guarded-http.ts';
import { readBody } from '../net/read-body.ts';
import { explainStatus } from './explain-status.ts';

export interface Download {
  /** The subject of a sentence about what went wrong. */
  service: string;
  maxBytes: number;
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** Throws to refuse a type before any of the body is read. */
  checkType?(contentType: string): void;
}

export interface Downloaded {
  bytes: Buffer;
  cut: boolean;
  contentType: string;
  /** The address after redirects. */
  url: string;
}

const MAX_REDIRECTS = 5;

/** A GET with the guard on every hop. Anything but a success fails with one sentence. */
export async function download(http: GuardedHttp, address: string, request: Download): Promise<Downloaded> {
  const { service, signal, headers } = request;
  const response = await http.fetch(address, { signal, headers, redirects: MAX_REDIRECTS });
  const contentType = response.headers.get('content-type') ?? '';
  try {
    if (!response.ok) throw new Error(explainStatus(service, response.status));
    request.checkType?.(contentType);
  } catch (error) {
    await response.body?.cancel().catch(() => {});
    throw error;
  }
  const body = await readBody(response, request.maxBytes).catch(() =>
    Promise.reject(new Error(`${service} broke off.`)),
  );
  return { ...body, contentType, url: response.url };
}

/** For an address in the owner's settings. Its host may be private; a redirect to another host is guarded as usual. */
export function downloadOwn(address: string, request: Download): Promise<Downloaded> {
  const { hostname, port } = new URL(address);
  const http = createGuardedHttp(createAddressGuard([port || 80, 443].map((each) => `${hostname}:${each}`)));
  return download(http, address, request).finally(http.close);
}
