import { z } from 'zod';

export const notification = z.object({
  id: z.string(),
  kind: z.string(),
  text: z.string(),
  created_at: z.string(),
  read: z.boolean(),
});
export type Notification = z.infer<typeof notification>;

/** Notifications that are ready to be said aloud. */
export interface Announcement {
  words: string;
  /** All that they say, for the model, so that the owner can ask for more. */
  detail: string;
  /** It should not wait for more to gather. */
  urgent: boolean;
  done(): Promise<void>;
}
