import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { PageText } from './read-html.ts';

export type { PageText };

export interface PageSource {
  bytes: Uint8Array;
  /** The response's header, for its charset. The bytes are read as HTML whatever it says. */
  contentType: string;
  /** The address after redirects, for relative links. */
  url?: string;
}

const MAX_HEAP_MB = 512;

/** Reads a page on the calling thread, which it holds throughout. The server's own thread uses `pageTextOffThread`. */
export async function pageText({ bytes, contentType, url }: PageSource): Promise<PageText> {
  const [{ charsetOf, decodeText }, { readHtml }] = await Promise.all([
    import('./decode-text.ts'),
    import('./read-html.ts'),
  ]);
  return readHtml(decodeText(bytes, { charset: charsetOf(contentType), html: true }), url);
}

/** `pageText` in a thread of its own, with capped memory. `signal` must end the call in time: nothing else does. */
export async function pageTextOffThread(source: PageSource, signal: AbortSignal): Promise<PageText> {
  const worker = new Worker(new URL(`./page-text-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: source,
    execArgv: ['--disable-warning=ExperimentalWarning'],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    const [page] = await once(worker, 'message', { signal });
    return page;
  } catch (cause) {
    signal.throwIfAborted();
    throw new Error('The page is too large or too deeply nested to read.', { cause });
  } finally {
    void worker.on('error', () => {}).terminate();
  }
}
