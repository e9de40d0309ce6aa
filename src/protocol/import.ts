import { z } from 'zod';

export const importStatus = z.object({ found: z.boolean(), imported: z.boolean() });
export type ImportStatus = z.infer<typeof importStatus>;

/** What one import brought over. It never holds the value of a key. */
export const importReport = z.object({
  /** The names of the settings and keys. */
  settings: z.array(z.string()),
  chats: z.number(),
  messages: z.number(),
  facts: z.number(),
  skipped: z.array(z.object({ what: z.string(), why: z.string() })),
});
export type ImportReport = z.infer<typeof importReport>;
