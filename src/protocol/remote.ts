import { z } from 'zod';

const words = z.string().trim().min(1, 'must not be blank').max(4000);

export const sayRequest = z.object({ text: words });
export const saidReply = z.object({ said: z.literal(true) });

export const askRequest = z.object({ question: words, timeout_seconds: z.number().min(1).max(600).default(60) });
/** `null` when the owner gave none in time. */
export const askReply = z.object({ answer: z.string().nullable() });

/** With no `muted`, it toggles. */
export const muteRequest = z.object({ muted: z.boolean().optional() }).nullish();
export const muteReply = z.object({ muted: z.boolean() });
