import { TextDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

/**
 * Decodes as a browser does: by the byte-order mark, else `charset`, else HTML's own declaration, else as UTF-8.
 * With `fatal`, bytes that do not fit throw a TypeError.
 */
export function decodeText(
  bytes: Uint8Array,
  { charset, html = false, fatal = false }: { charset?: string; html?: boolean; fatal?: boolean },
): string {
  const rules = { xml: !html, transportLayerEncodingLabel: charset, defaultEncoding: 'UTF-8' };
  return new TextDecoder(sniffEncoding(bytes, rules), { fatal }).decode(bytes);
}

export const charsetOf = (contentType: string): string | undefined =>
  contentType.match(/;\s*charset\s*=\s*"?([\w:.-]+)/i)?.[1];
