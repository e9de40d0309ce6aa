import { z } from 'zod';
import { pageQuery } from './page.ts';

/** The bus topics that `GET /v1/dashboard/events` relays. */
export const TOPICS = [
  'actions',
  'approvals',
  'bots',
  'connected_apps',
  'deliveries',
  'facts',
  'keys',
  'knowledge_documents',
  'notifications',
  'reminders',
  'runs',
  'sessions',
  'settings',
  'state',
  'triggers',
  'visitor_sessions',
] as const;
export type Topic = (typeof TOPICS)[number];

/** Only a hint to read these again: it holds no data. */
export interface Changed {
  type: 'changed';
  topics: Topic[];
}

export const MOST_COUNTED = 100;

/** What waits for the owner. Each count stops at `MOST_COUNTED`. */
export const waiting = z.object({ approvals: z.number(), visitors: z.number(), notifications: z.number() });
export type Waiting = z.infer<typeof waiting>;

const failures = z.array(z.object({ bot_id: z.string(), bot_name: z.string(), count: z.number() }));

export const overview = z.object({
  paused_triggers: z.array(z.object({ id: z.string(), bot_id: z.string(), name: z.string(), reason: z.string() })),
  /** Today's and yesterday's. */
  failed_runs: failures,
  /** Of the events of the last seven days. */
  failed_deliveries: failures,
  /** The last 14, in the owner's time zone, oldest first. */
  days: z.array(
    z.object({
      day: z.string(),
      runs: z.object({ done: z.number(), failed: z.number() }),
      tokens: z.object({ triggers: z.number(), visitors: z.number() }),
    }),
  ),
});
export type Overview = z.infer<typeof overview>;

/** `at` starts the list a little after the message of that time, as `/api/search` gives it. */
export const chatLinesQuery = pageQuery.extend({ at: z.string().max(40).optional() });

export const chatLine = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant', 'tool', 'event']),
  /** A tool's result is cut short. */
  text: z.string(),
  tool: z.string().nullable(),
  at: z.string(),
});
export type ChatLine = z.infer<typeof chatLine>;

export const MAX_SPEECH_CHARACTERS = 2000;
export const MAX_RECORDING_MS = 30_000;

export const speechRequest = z.strictObject({
  text: z.string().trim().min(1, 'must not be blank').max(MAX_SPEECH_CHARACTERS),
  /** A `TTS_PROVIDER`. It and the voice default to the settings. */
  provider: z.string().max(200).optional(),
  voice: z.string().max(200).optional(),
});
export type SpeechRequest = z.infer<typeof speechRequest>;

export const transcription = z.object({ text: z.string() });
