import type { SignatureScheme } from './triggers.ts';

/** How a sender signs. `{now}`, `{event}` and `{signature}` stand for the variables of those names. */
export interface Signing {
  name: string;
  /** What is signed ahead of the body. */
  prefix: string;
  headers: Record<string, string>;
  /** Both the key and the signature are base64. Otherwise the key is the secret itself, and the signature hex. */
  base64?: true;
}

export const SIGNING: Record<SignatureScheme, Signing> = {
  hook: { name: 'Beckon', prefix: '', headers: { 'X-Hook-Signature': 'sha256={signature}' } },
  github: { name: 'GitHub', prefix: '', headers: { 'X-Hub-Signature-256': 'sha256={signature}' } },
  stripe: { name: 'Stripe', prefix: '{now}.', headers: { 'Stripe-Signature': 't={now},v1={signature}' } },
  standard: {
    name: 'Standard Webhooks',
    prefix: '{event}.{now}.',
    headers: { 'webhook-id': '{event}', 'webhook-timestamp': '{now}', 'webhook-signature': 'v1,{signature}' },
    base64: true,
  },
};
