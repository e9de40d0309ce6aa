import { z } from 'zod';

export const keyRole = z.enum(['admin', 'operator', 'metrics']);

export const newKey = z.strictObject({ name: z.string().trim().min(1, 'must not be blank').max(200), role: keyRole });

export const apiKey = z.object({ id: z.string(), name: z.string(), role: keyRole, created_at: z.string() });
export type ApiKey = z.infer<typeof apiKey>;

/** The only time that the key itself is shown. */
export const createdKey = apiKey.extend({ key: z.string() });
