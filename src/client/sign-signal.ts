import { createHmac, randomUUID } from 'node:crypto';
import type { SignatureScheme } from '../protocol/triggers.ts';
import { SCHEMES } from '../webhooks/schemes/schemes.ts';
import { signedBytes } from './signed-bytes.ts';

export interface SignOptions {
  /** The trigger's `signature_scheme`; `hook` unless given. */
  scheme?: SignatureScheme;
  /** The `webhook-id` of the `standard` scheme; random unless given. */
  id?: string;
  /** Milliseconds since 1970. */
  now?: number;
}

/** The headers that prove a signal to a trigger. Send the very bytes that were signed. */
export function signSignal(
  body: string | Uint8Array | ArrayBuffer,
  secret: string,
  { scheme = 'hook', id = `msg_${randomUUID()}`, now = Date.now() }: SignOptions = {},
): Record<string, string> {
  const bytes = signedBytes(body, secret);
  if (!Object.hasOwn(SCHEMES, scheme)) throw new TypeError(`The scheme is one of ${Object.keys(SCHEMES).join(', ')}.`);
  const refusal = SCHEMES[scheme].refuse?.(secret);
  if (refusal) throw new TypeError(refusal);
  const seconds = String(Math.floor(now / 1000));
  const hmac = (prefix: string, key: string | Buffer = secret, encoding: 'hex' | 'base64' = 'hex'): string =>
    createHmac('sha256', key).update(prefix).update(bytes).digest(encoding);
  switch (scheme) {
    case 'hook':
      return { 'X-Hook-Signature': `sha256=${hmac('')}` };
    case 'github':
      return { 'X-Hub-Signature-256': `sha256=${hmac('')}` };
    case 'stripe':
      return { 'Stripe-Signature': `t=${seconds},v1=${hmac(`${seconds}.`)}` };
    case 'standard': {
      const signature = hmac(`${id}.${seconds}.`, Buffer.from(secret.replace(/^whsec_/, ''), 'base64'), 'base64');
      return { 'webhook-id': id, 'webhook-timestamp': seconds, 'webhook-signature': `v1,${signature}` };
    }
  }
}
