import { gunzipSync } from 'node:zlib';
import { decodeText } from '../../net/decode-text.ts';
import { MAX_FILE_BYTES } from '../../protocol/knowledge.ts';
import type { Contents } from './formats.ts';
import { walkXml } from './walk-xml.ts';

/** Reads a sitemap or a sitemap index, which may be gzipped. */
export function readSitemap(bytes: Buffer): Contents {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const links: string[] = [];
  const sitemaps: string[] = [];
  walkXml(decodeText(isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) : bytes, {}), (element) => {
    if (element.name !== 'loc') return;
    if (element.parent?.name === 'url') links.push(element.text.trim());
    if (element.parent?.name === 'sitemap') sitemaps.push(element.text.trim());
  });
  return { blocks: [], links, sitemaps };
}
