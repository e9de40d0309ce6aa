import { gunzipSync } from 'node:zlib';
import { decodeText } from '../../net/decode-text.ts';
import { MAX_FILE_BYTES } from '../../protocol/knowledge.ts';
import type { Contents } from './formats.ts';
import { Unreadable } from './unreadable.ts';
import { walkXml } from './walk-xml.ts';

function unpack(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Unreadable(`It unpacks to over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  }
}

/** Reads a sitemap or a sitemap index, which may be gzipped. */
export function readSitemap(bytes: Buffer): Contents {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const links: string[] = [];
  const sitemaps: string[] = [];
  walkXml(decodeText(isGzip ? unpack(bytes) : bytes, {}), (element) => {
    if (element.name !== 'loc') return;
    if (element.parent?.name === 'url') links.push(element.text.trim());
    if (element.parent?.name === 'sitemap') sitemaps.push(element.text.trim());
  });
  return { blocks: [], links, sitemaps };
}
