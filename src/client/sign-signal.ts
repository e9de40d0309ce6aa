import { createHmac, randomUUID } from 'node:crypto';
import { SIGNING } from '../protocol/signing.ts';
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
  const { prefix, headers, base64 } = SIGNING[scheme];
  const values: Record<string, string> = { now: String(Math.floor(now / 1000)), event: id };
  const fill = (template: string): string => template.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '');
  const key = base64 ? Buffer.from(secret.replace(/^whsec_/, ''), 'base64') : secret;
  values.signature = createHmac('sha256', key)
    .update(fill(prefix))
    .update(bytes)
    .digest(base64 ? 'base64' : 'hex');
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)]));
}
