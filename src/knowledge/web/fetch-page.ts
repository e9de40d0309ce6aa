import { setTimeout } from 'node:timers/promises';
import type { Response } from 'undici';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import { MAX_FILE_BYTES } from '../../protocol/knowledge.ts';
import { inParts } from '../in-parts.ts';
import { FORMATS_ADVICE, type Format, formatOfName, formatOfType } from '../reading/formats.ts';
import type { Reader, Reading } from '../reading/open-reader.ts';
import { Unreadable } from '../reading/unreadable.ts';

export interface Web {
  http: GuardedHttp;
  reader: Reader;
  signal: AbortSignal;
}

export type Page = Reading & { url: string; format: Format };

const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 8;
const MAX_RETRY_AFTER_MS = 30_000;

function formatOf(url: URL, contentType: string): Format | undefined {
  const stated = formatOfType(contentType);
  if (stated && stated !== 'text') return stated;
  if (/\.xml(\.gz)?$/i.test(url.pathname) || /^(text|application)\/xml/i.test(contentType)) return 'xml';
  return formatOfName(url.pathname) ?? stated ?? (contentType ? undefined : 'html');
}

/** One request, made once more if the server is busy. */
async function request({ http, signal }: Web, url: URL): Promise<Response> {
  const once = (): Promise<Response> =>
    http.fetch(url.href, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
  const response = await once();
  if (response.status !== 429 && response.status < 500) return response;
  await response.body?.cancel();
  const askedMs = Number(response.headers.get('retry-after')) * 1000 || 1000;
  await setTimeout(Math.min(askedMs, MAX_RETRY_AFTER_MS), undefined, { signal });
  return once();
}

async function download(web: Web, url: URL, response: Response): Promise<Parameters<Reader['read']>> {
  const contentType = response.headers.get('content-type') ?? '';
  const format = formatOf(url, contentType);
  if (!response.ok || !format) {
    await response.body?.cancel();
    throw new Error(response.ok ? `It is ${contentType}. ${FORMATS_ADVICE}` : `It answered ${response.status}.`);
  }
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of inParts(response.body ?? [])) {
    size += part.length;
    if (size > MAX_FILE_BYTES) throw new Error(`It is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
    parts.push(part);
  }
  const { charsetOf } = await import('../../net/decode-text.ts');
  return [parts, { format, charset: charsetOf(contentType), url: url.href }, web.signal];
}

/**
 * Fetches and reads one address, or fails with `Unreadable`. `admit` is asked before each hop, and the result is
 * undefined if it declines one.
 */
export async function fetchPage(
  web: Web,
  start: URL,
  admit: (url: URL, hop: number) => Promise<boolean> = async () => true,
): Promise<Page | undefined> {
  function blame(error: Error): never {
    web.signal.throwIfAborted();
    throw new Unreadable(error.name === 'TimeoutError' ? `It took over ${TIMEOUT_MS / 1000} seconds.` : error.message);
  }

  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    if (!(await admit(url, hop))) return undefined;
    const response = await request(web, url).catch(blame);
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    const next = location && URL.parse(location, url.href);
    if (!next) {
      const file = await download(web, url, response).catch(blame);
      return { ...(await web.reader.read(...file)), url: url.href, format: file[1].format };
    }
    await response.body?.cancel().catch(blame);
    url = next;
  }
  throw new Unreadable('It redirects too many times.');
}
