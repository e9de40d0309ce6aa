import { createRequire } from 'node:module';
import { readBody } from '../../net/read-body.ts';
import { Unreadable } from '../reading/unreadable.ts';
import type { Web } from './fetch-page.ts';

export interface Robots {
  allows(url: URL): boolean;
  delayMs: number;
  sitemaps: string[];
}

const AGENT = 'Beckon';
const MAX_BYTES = 500 * 1024;
const TIMEOUT_MS = 30_000;

/** By RFC 9309, a missing robots.txt allows everything, and one that fails allows nothing. */
export async function fetchRobots({ http, signal }: Web, origin: string): Promise<Robots> {
  const address = `${origin}/robots.txt`;
  let text: string;
  try {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const response = await http.fetch(address, { signal: deadline, redirects: 5 });
    const { bytes } = await readBody(response, MAX_BYTES);
    if (response.status >= 500) throw new Error(`It answered ${response.status}.`);
    text = response.ok ? new TextDecoder().decode(bytes) : '';
  } catch (error) {
    signal.throwIfAborted();
    throw new Unreadable(`The site's robots.txt could not be read. ${(error as Error).message}`);
  }
  // Its types declare a default export that it does not have.
  const parse: typeof import('robots-parser').default = createRequire(import.meta.url)('robots-parser');
  const rules = parse(address, text);
  return {
    allows: (url) => !rules.isDisallowed(url.href, AGENT),
    delayMs: (rules.getCrawlDelay(AGENT) ?? 0) * 1000,
    sitemaps: rules.getSitemaps(),
  };
}
