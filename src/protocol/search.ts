import { z } from 'zod';

export const searchQuery = z.object({
  q: z.string().max(2000),
  limit: z.coerce.number().int().min(1).max(100).default(10),
});

/** A chat, by the message in it that matches best. */
export const chatHit = z.object({ session_id: z.string(), name: z.string(), text: z.string(), at: z.string() });
export type ChatHit = z.infer<typeof chatHit>;
