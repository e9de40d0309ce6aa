import { z } from 'zod';

export const modelsStatus = z.object({
  /** Everything that the current settings need is downloaded and loaded. */
  ready: z.boolean(),
  /** What is happening, in words fit to show. */
  stage: z.string(),
  progress: z.number().min(0).max(1),
  indeterminate: z.boolean(),
  /** Why a model could not be fetched or loaded, and what to do. `POST /api/models/retry` tries again. */
  error: z.string().nullable(),
});
export type ModelsStatus = z.infer<typeof modelsStatus>;

export const status = z.object({
  configured: z.boolean(),
  provider: z.string(),
  audio_ready: z.boolean(),
  models: modelsStatus,
  /** False under `--no-voice`. */
  voice: z.boolean(),
  /** The base of the public listener's addresses. */
  public_url: z.string(),
  listen_mode: z.enum(['open', 'wake', 'push']),
  /** From the end of the owner's words to the first sound, over the latest turns since the start. */
  reply_ms: z.object({ median: z.number().nullable(), p95: z.number().nullable(), turns: z.number() }),
  /** Nobody has chosen a language model yet. Saving `LLM_PROVIDER` ends it. */
  first_run: z.boolean(),
  /** Model calls begun before a spoken turn was over, and those thrown away, since the start. */
  speculation: z.object({ started: z.number(), wasted: z.number() }),
});
export type Status = z.infer<typeof status>;
