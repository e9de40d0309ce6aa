import type { GuardedHttp } from '../../net/guarded-http.ts';
import { offThread } from '../../net/off-thread.ts';
import type { pageText } from '../../net/page-text.ts';
import { download } from '../download.ts';
import { oneLine } from '../one-line.ts';
import { withinTime } from '../within-time.ts';

const TIME_LIMIT_MS = 20_000;
const MAX_PAGE_BYTES = 3 * 1024 * 1024;
const HEADERS = { accept: 'text/html, text/*;q=0.9, application/json;q=0.8, */*;q=0.1' };
const HTML = /^\s*(text\/html|application\/xhtml\+xml|$)/i;
const TEXT = /^\s*(text\/|application\/([\w.-]+\+)?(json|xml))/i;

const readOffThread = offThread<typeof pageText>(new URL('../../net/page-text', import.meta.url), 'pageText');

function checkType(type: string): void {
  if (HTML.test(type) || TEXT.test(type)) return;
  throw new Error(`That address holds a file (${oneLine(type.split(';')[0] ?? '', 60)}), not a page of text.`);
}

export function readPage(http: GuardedHttp, address: string): Promise<{ title: string; text: string; url: string }> {
  return withinTime(TIME_LIMIT_MS, 'The page took too long to load.', async (signal) => {
    const request = { service: 'The site', maxBytes: MAX_PAGE_BYTES, headers: HEADERS, checkType, signal };
    const { bytes, cut, contentType, url } = await download(http, address, request);
    const { charsetOf, decodeText } = await import('../../net/decode-text.ts');
    const { title, text } = HTML.test(contentType)
      ? await readOffThread({ bytes, contentType, url }, signal)
      : { title: '', text: decodeText(bytes, { charset: charsetOf(contentType) }) };
    if (!text.trim() || text.includes('\0')) throw new Error('The page has no text to read; it may need a browser.');
    return { title, url, text: cut ? `${text}\n[The page is too large to read further.]` : text };
  });
}
