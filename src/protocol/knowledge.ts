import { z } from 'zod';

export const passage = z.object({
  document_id: z.string(),
  title: z.string(),
  text: z.string(),
  score: z.number(),
  /** The page that it came from, if it came from one. */
  url: z.string().nullable(),
});
export type Passage = z.infer<typeof passage>;
