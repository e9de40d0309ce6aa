import { z } from 'zod';
import { messageText } from './frames.ts';

export const sessionName = z.string().trim().min(1, 'must not be blank').max(500, 'must be at most 500 characters');

export const session = z.object({
  id: z.string(),
  name: z.string(),
  created_at: z.string(),
  last_active_at: z.string(),
  message_count: z.number(),
});
export type Session = z.infer<typeof session>;

export const transcriptLine = z.object({ role: z.enum(['user', 'assistant', 'event']), text: z.string() });
export type TranscriptLine = z.infer<typeof transcriptLine>;

export const liveSession = z.object({ session_id: z.string(), name: z.string() });
export const renamedSession = liveSession.extend({ renamed: z.literal(true) });
export const deletedSession = z.object({ deleted: z.literal(true), session_id: z.string() });

export const typedTurn = z.object({ text: messageText });
export const typedAnswer = z.object({ answer: z.string() });
