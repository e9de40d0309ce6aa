import { isFresh, type Scheme, signs } from './scheme.ts';

export const stripeScheme: Scheme = {
  advice: "Send Stripe-Signature, made with this trigger's secret in the last five minutes.",
  verify(secret, body, headers, now) {
    const parts = String(headers['stripe-signature']).split(',');
    const seconds = parts.find((part) => part.startsWith('t='))?.slice(2) ?? '';
    const signatures = parts.filter((part) => /^v1=[\da-f]{64}$/.test(part)).map((v) => Buffer.from(v.slice(3), 'hex'));
    return isFresh(seconds, now) && signs(signatures, secret, `${seconds}.`, body);
  },
};
