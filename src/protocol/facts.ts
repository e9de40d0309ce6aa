import { z } from 'zod';

export const category = z.enum(['identity', 'preference', 'habit', 'relationship', 'goal', 'general']);
export type Category = z.infer<typeof category>;

export const MAX_FACT_CHARACTERS = 2000;

export const factText = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(MAX_FACT_CHARACTERS, `must be at most ${MAX_FACT_CHARACTERS} characters`);

export const fact = z.object({
  id: z.string(),
  fact: z.string(),
  category,
  confidence: z.number(),
  created_at: z.string(),
});
export type Fact = z.infer<typeof fact>;

export const factChange = z.object({ fact: factText, category: category.optional() });
export const updatedFact = z.object({ updated: z.literal(true), fact_id: z.string() });
export const deletedFact = z.object({ deleted: z.literal(true), fact_id: z.string() });
