import { z } from 'zod';
import { pageQuery } from './page.ts';

export const deliveryStatus = z.enum(['pending', 'delivered', 'failed']);

export const attempt = z.object({
  at: z.string(),
  duration_ms: z.number(),
  /** Null when the receiver gave no answer. */
  http_status: z.number().nullable(),
  /** Null when it was delivered. It may quote the receiver, so it is untrusted text. */
  error: z.string().nullable(),
});
export type Attempt = z.infer<typeof attempt>;

export const delivery = z.object({
  /** Sent as `X-YouSelfBot-Delivery`. */
  id: z.string(),
  event: z.string(),
  session_id: z.string().nullable(),
  status: deliveryStatus,
  attempts: z.number(),
  /** The latest 50 attempts, oldest first. */
  attempt_log: z.array(attempt),
  /** Null when it is finished, or waiting behind an earlier event. */
  next_attempt_at: z.string().nullable(),
  url: z.string(),
  /** Exactly as it is sent. */
  body: z.string(),
  created_at: z.string(),
});
export type Delivery = z.infer<typeof delivery>;

export const deliveryQuery = pageQuery.extend({ status: deliveryStatus.optional(), session_id: z.string().optional() });
export const deliveryParams = z.object({ id: z.string(), did: z.string() });

export const webhookSecret = z.object({ handoff_webhook_secret: z.string() });
