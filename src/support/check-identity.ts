import { createHmac, timingSafeEqual } from 'node:crypto';
import type { z } from 'zod';
import type { newSession, SessionSummary } from '../protocol/support.ts';
import { HttpError } from '../server/http-error.ts';

/** Who the visitor says they are, and whether their site has signed that. A wrong signature is a 401. */
export function checkIdentity(secret: string, claim: z.output<typeof newSession>): SessionSummary['visitor'] {
  const { id, name, email } = claim?.visitor ?? {};
  const signature = claim?.visitor_signature;
  if (signature) {
    // No field can hold a line break, so no two identities join to the same text.
    const expected = createHmac('sha256', secret).update([id, name, email].join('\n')).digest();
    if (!/^[\da-f]{64}$/i.test(signature) || !timingSafeEqual(expected, Buffer.from(signature, 'hex'))) {
      throw new HttpError(
        401,
        "visitor_signature must be the hex HMAC-SHA256 of the visitor's id, name and email, joined by line feeds, under the bot's visitor_secret.",
      );
    }
  }
  if (!id && !name && !email) return null;
  return { id: id || null, name: name || null, email: email || null, verified: Boolean(signature) };
}
