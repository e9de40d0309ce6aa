import { type Scheme, signs } from './scheme.ts';

/** `sha256=<hex>` over the body alone, in the named header. */
export function bodyScheme(header: string): Scheme {
  const name = header.toLowerCase();
  return {
    advice: `Send "${header}: sha256=<hex HMAC-SHA256(secret, body)>", computed over the very bytes that you send.`,
    verify(secret, body, headers) {
      const hex = /^sha256=([\da-fA-F]{64})$/.exec(String(headers[name]))?.[1];
      return hex !== undefined && signs([Buffer.from(hex, 'hex')], secret, '', body);
    },
  };
}
