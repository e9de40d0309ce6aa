import { isFresh, type Scheme, signs } from './scheme.ts';

/** https://www.standardwebhooks.com, with symmetric keys. */
export const standardScheme: Scheme = {
  advice:
    "Send webhook-id, webhook-timestamp and webhook-signature, made with this trigger's secret in the last five minutes.",
  verify(secret, body, headers, now) {
    const { 'webhook-id': id, 'webhook-timestamp': seconds, 'webhook-signature': list } = headers;
    if (!id || !isFresh(String(seconds), now)) return false;
    const signatures = String(list)
      .split(' ')
      .filter((entry) => entry.startsWith('v1,'))
      .map((entry) => Buffer.from(entry.slice(3), 'base64'));
    return signs(signatures, Buffer.from(secret.replace(/^whsec_/, ''), 'base64'), `${id}.${seconds}.`, body);
  },
  refuse: (secret) =>
    /^(whsec_)?[A-Za-z\d+/]{16,}={0,2}$/.test(secret)
      ? undefined
      : 'A Standard Webhooks secret is whsec_ and then at least 16 characters of base64.',
};
