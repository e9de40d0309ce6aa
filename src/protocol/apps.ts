import { z } from 'zod';

export const connectionParams = z.object({ service: z.enum(['imap', 'smtp', 'calendar', 'search']) });
export type Service = z.infer<typeof connectionParams>['service'];

/** `detail` is one sentence: what was found, or what is wrong. */
export const connectionTest = z.object({ ok: z.boolean(), detail: z.string() });
export type ConnectionTest = z.infer<typeof connectionTest>;

export const toolEntry = z.object({
  name: z.string(),
  description: z.string(),
  access: z.string(),
  set_up: z.boolean(),
  /** What would set it up. */
  unavailable: z.string().nullable(),
  grantable: z.object({ caller: z.boolean(), visitor: z.boolean() }),
});
export type ToolEntry = z.infer<typeof toolEntry>;
