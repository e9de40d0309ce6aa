import { AddressRefused } from '../net/address-guard.ts';
import type { GuardedHttp } from '../net/guarded-http.ts';
import { readBody } from '../net/read-body.ts';
import type { Attempt } from '../protocol/deliveries.ts';
import { signEvent } from './sign-event.ts';

const ATTEMPT_MS = 5000;
const QUOTED_BYTES = 300;

export interface Outcome {
  attempt: Attempt;
  retryable: boolean;
}

/** Posts an event once. It fails only when `stopping` aborts: whatever the receiver does is an outcome. */
export async function attemptDelivery(
  http: GuardedHttp,
  { id, url, body }: { id: string; url: string; body: string },
  secret: string,
  stopping: AbortSignal,
): Promise<Outcome> {
  const start = Date.now();
  const timeout = AbortSignal.timeout(ATTEMPT_MS);
  const outcome = (http_status: number | null, error: string | null, retryable: boolean): Outcome => ({
    attempt: { at: new Date(start).toISOString(), duration_ms: Date.now() - start, http_status, error },
    retryable,
  });
  try {
    const response = await http.post(url, {
      headers: { 'Content-Type': 'application/json', 'X-YouSelfBot-Delivery': id, ...signEvent(secret, body, start) },
      body,
      signal: AbortSignal.any([stopping, timeout]),
    });
    const status = response.statusCode;
    // The status alone decides. Reading the body frees the connection for the next event.
    const quote = readBody(response, QUOTED_BYTES).then(
      // An error page may quote the secret, or the part of it that fits.
      ({ bytes }) =>
        bytes
          .toString()
          .replaceAll(secret, '[hidden]')
          .replace(/whsec_[!#-~]*/g, '[hidden]'),
      () => '',
    );
    if (status < 300) return outcome(status, null, false);
    const detail = status < 400 ? 'Redirects are not followed: give the final address.' : await quote;
    return outcome(status, `The receiver answered ${status}. ${detail}`.trim(), status >= 500);
  } catch (error) {
    stopping.throwIfAborted();
    if (timeout.aborted) return outcome(null, `The receiver gave no answer within ${ATTEMPT_MS / 1000} seconds.`, true);
    return outcome(null, (error as Error).message, !(error instanceof AddressRefused));
  }
}
