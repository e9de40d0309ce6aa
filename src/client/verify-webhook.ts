import { isFresh, signs } from '../webhooks/schemes/scheme.ts';
import { signedBytes } from './signed-bytes.ts';

/** The headers of a Fetch API request or of a Node one, in any letter case. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;

/** Whether Beckon sent this very body in the last five minutes. `secret` is the bot's `handoff_webhook_secret`. */
export function verifyWebhook(
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
  secret: string,
  { now = Date.now() }: { now?: number } = {},
): boolean {
  const bytes = signedBytes(body, secret);
  const entries = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  const header = (name: string): string => String(entries.find(([key]) => key.toLowerCase() === name)?.[1]);
  const seconds = header('x-youselfbot-timestamp');
  const hex = /^sha256=([\da-f]{64})$/.exec(header('x-youselfbot-signature'))?.[1];
  return hex !== undefined && isFresh(seconds, now) && signs([Buffer.from(hex, 'hex')], secret, `${seconds}.`, bytes);
}
