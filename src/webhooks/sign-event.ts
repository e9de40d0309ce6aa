import { createHmac } from 'node:crypto';

/** The headers that prove an outgoing event. The key is the whole secret, `whsec_` included. */
export function signEvent(secret: string, body: string, nowMs: number): Record<string, string> {
  const timestamp = String(Math.floor(nowMs / 1000));
  const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
  return { 'X-YouSelfBot-Timestamp': timestamp, 'X-YouSelfBot-Signature': `sha256=${signature}` };
}
