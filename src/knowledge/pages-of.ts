import type { Stored } from './document-table.ts';
import type { Documents } from './documents.ts';
import type { Reading } from './reading/open-reader.ts';
import { crawlSite } from './web/crawl-site.ts';
import { fetchPage, type Web } from './web/fetch-page.ts';

/** Reads a document: one reading, or one for each page of a site. `share` is how much is done with it. */
export async function* pagesOf(
  { id, kind, url, format = 'text', charset, max_pages = 1 }: Stored,
  documents: Documents,
  web: Web,
  warn: (message: string) => void,
): AsyncGenerator<Reading & { url?: string; share: number }> {
  if (!url) {
    yield { ...(await web.reader.read(documents.bytesOf(id), { format, charset }, web.signal)), share: 1 };
    return;
  }
  const page = kind === 'page' ? await fetchPage(web, new URL(url)) : undefined;
  if (page && page.format !== 'xml') yield { ...page, share: 1 };
  else yield* crawlSite(web, new URL(url), max_pages, warn);
}
