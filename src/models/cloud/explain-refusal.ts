import { z } from 'zod';
import { ServiceError } from './service-error.ts';

const words = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.tuple([z.object({ msg: z.string() })], z.unknown()).transform(([{ msg }]) => msg),
]);
const complaint = z.union([
  z.object({ detail: words }).transform(({ detail }) => detail),
  z.object({ error: words }).transform(({ error }) => error),
  words,
]);

function complaintIn(body: string, apiKey: string): string {
  try {
    const said = complaint.parse(JSON.parse(body));
    return `: ${(apiKey ? said.replaceAll(apiKey, '…') : said)
      .replace(/\s+/g, ' ')
      .slice(0, 240)
      .replace(/[. ]+$/, '')}`;
  } catch {
    return '';
  }
}

/** One sentence for an HTTP error. */
export function explainRefusal(label: string, apiKey: string, status: number, body: string): ServiceError {
  const error = (kind: ServiceError['kind'], what: string): ServiceError =>
    new ServiceError(kind, `${label} ${what}.`, status);
  // ElevenLabs reports spent credit as a 401.
  if (body.includes('"quota_exceeded"')) return error('quota', 'has no credit left on your account, so top it up');
  if (status === 402) return error('quota', `wants more credit or a paid plan for this${complaintIn(body, apiKey)}`);
  if (status === 429) return error('quota', 'is limiting your requests, so wait a little and try again');
  if (status === 401 || status === 403) {
    return error('auth', 'did not accept the API key for this, so check the key in Settings, and its permissions');
  }
  if (status === 408 || status >= 500) return error('network', `is not working just now (HTTP ${status})`);
  return error('generic', `refused the request (HTTP ${status})${complaintIn(body, apiKey)}`);
}
