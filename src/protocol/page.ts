import { z } from 'zod';

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z
    .string()
    .regex(/^\d{0,15}$/, 'must be the next_cursor of an earlier page')
    .optional(),
});
export type PageQuery = z.output<typeof pageQuery>;

export const page = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

/** The reply to a DELETE under `/v1/dashboard`. */
export const deleted = z.object({ deleted: z.literal(true), id: z.string() });
