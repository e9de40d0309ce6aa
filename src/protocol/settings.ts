import { z } from 'zod';

export const settingsView = z.object({
  preferences: z.record(z.string(), z.string()),
  choices: z.record(z.string(), z.array(z.string())),
  text_settings: z.record(z.string(), z.string()),
  credentials: z.record(z.string(), z.object({ set: z.boolean(), masked: z.string() })),
  /** Keys that an environment variable fixes. */
  locked: z.array(z.string()),
});
export type SettingsView = z.infer<typeof settingsView>;

export const settingsChange = z.strictObject({
  preferences: z.record(z.string(), z.string()).optional(),
  /** An empty value or `null` brings back the default. */
  text_settings: z.record(z.string(), z.string().nullable()).optional(),
  /** An empty value keeps the stored one; `null` removes it. */
  credentials: z.record(z.string(), z.string().nullable()).optional(),
});
export type SettingsChange = z.infer<typeof settingsChange>;

export const settingsSaved = z.object({ saved: z.literal(true), restart_required: z.boolean() });

/** The reply to `POST /api/settings/test`, which asks the chosen language model for one word. */
export const modelCheck = z.union([
  z.object({ ok: z.literal(true) }),
  z.object({ ok: z.literal(false), kind: z.string(), message: z.string() }),
]);
export type ModelCheck = z.infer<typeof modelCheck>;
