/** The bytes that a signature covers, after checking for the two mistakes that would make it worthless. */
export function signedBytes(body: string | Uint8Array | ArrayBuffer, secret: string): Buffer {
  if (typeof secret !== 'string' || !secret) throw new TypeError('The secret is missing.');
  if (typeof body === 'string') return Buffer.from(body);
  if (body instanceof Uint8Array || body instanceof ArrayBuffer) return Buffer.from(new Uint8Array(body));
  throw new TypeError('Pass the raw body, as a string or bytes. A signature does not survive parsing it as JSON.');
}
