import { z } from 'zod';

/** The part of a voice's `.onnx.json` that is used. */
export const piperConfig = z.object({
  audio: z.object({ sample_rate: z.int().min(8000).max(48_000) }),
  espeak: z.object({ voice: z.string() }),
  inference: z.object({ noise_scale: z.number(), length_scale: z.number(), noise_w: z.number() }),
  phoneme_id_map: z.record(z.string(), z.array(z.int())),
});

export type PiperConfig = z.infer<typeof piperConfig>;
