import { z } from 'zod';

const origin = z
  .string()
  .trim()
  .max(300)
  .refine(
    (value) => value === '*' || (/^https?:\/\/[^/?#@\s]+\/?$/i.test(value) && URL.canParse(value)),
    'must be like https://shop.example, or *',
  )
  .overwrite((value) => URL.parse(value)?.origin ?? value);

const limit = z.number().int().min(1).max(1_000_000);

export const botFields = z.strictObject({
  name: z.string().trim().min(1, 'must not be blank').max(200),
  instructions: z.string().max(50_000),
  public_chat: z.boolean(),
  allowed_origins: z.array(origin).max(100),
  visitor_tools: z.array(z.string().max(200)).max(100),
  handoff_webhook_url: z.string().trim().max(2000).nullable(),
  handoff_webhook_secret: z.string().regex(/^whsec_[!-~]{4,200}$/, 'must start with whsec_ and hold no spaces'),
  daily_token_budget: z.number().int().min(0),
  max_message_characters: limit,
  messages_per_minute: limit,
  sessions_per_minute: limit,
});
export const botChange = botFields.partial();
export const newBot = botChange.required({ name: true });

export const bot = z.object({
  ...botFields.shape,
  id: z.string(),
  companion: z.boolean(),
  /** What the owner's site signs a visitor's identity with. */
  visitor_secret: z.string(),
  created_at: z.string(),
});
export type Bot = z.infer<typeof bot>;

export const botParams = z.object({ id: z.string() });

export const usageDay = z.object({ day: z.string(), pool: z.enum(['triggers', 'visitors']), tokens: z.number() });
export type UsageDay = z.infer<typeof usageDay>;
