import { z } from 'zod';
import { botParams } from './bots.ts';
import { messageText, revealedSecret } from './frames.ts';
import { approval } from './runs.ts';

export const MAX_SIGNAL_BYTES = 262_144;

export const signatureScheme = z.enum(['hook', 'github', 'stripe', 'standard']);
export type SignatureScheme = z.infer<typeof signatureScheme>;

/** Without a zone or an offset of its own, each form is read in `TIME_ZONE`. */
export const schedule = z.union(
  [
    z.strictObject({ cron: z.string().trim().max(200), time_zone: z.string().max(100).optional() }),
    z.strictObject({ at: z.iso.datetime({ offset: true, local: true }) }),
  ],
  'must be like {"cron": "0 9 * * 1-5", "time_zone": "Europe/London"} or {"at": "2030-05-01T09:00:00Z"}',
);
export type Schedule = z.infer<typeof schedule>;

export const triggerFields = z.strictObject({
  name: z.string().trim().min(1, 'must not be blank').max(200),
  task: z.string().max(20_000).regex(/\S/, 'must not be blank'),
  response_mode: z.enum(['acknowledge', 'wait']),
  enabled: z.boolean(),
  tools: z.array(z.string().max(200)).max(100),
  parallel: z.boolean(),
  schedule: schedule.nullable(),
  signature_scheme: signatureScheme,
  dedupe_header: z
    .string()
    .regex(/^[\w.-]{0,100}$/, "must be a header's name, such as X-Event-Id")
    .nullable(),
  result_url: z.string().trim().max(2000).nullable(),
});
export type TriggerFields = z.infer<typeof triggerFields>;

const sendersSecret = z.string().min(8).max(500);

export const triggerChange = triggerFields.extend({ secret: sendersSecret }).partial();
export type TriggerChange = z.infer<typeof triggerChange>;
export const newTrigger = triggerChange.required({ task: true });
export type NewTrigger = z.infer<typeof newTrigger>;

export const trigger = z.object({
  ...triggerFields.shape,
  id: z.string(),
  bot_id: z.string(),
  url: z.string(),
  paused_reason: z.string().nullable(),
  next_run_at: z.string().nullable(),
  queued_runs: z.number(),
  /** Its secret has not been shown yet: `POST …/secret/reveal` shows it once. */
  secret_unseen: z.boolean(),
  created_at: z.string(),
});
export type Trigger = z.infer<typeof trigger>;

export const createdTrigger = trigger.extend(revealedSecret.shape);
export const triggerParams = botParams.extend({ tid: z.string() });

export const secretChange = z.strictObject({ revoke_old: z.boolean(), secret: sendersSecret }).partial();
export type SecretChange = z.infer<typeof secretChange>;

export const testSignal = z.strictObject({ body: z.string().optional() });
export const testSignalSent = z.object({ run_id: z.string() });

export const signalAccepted = z.object({ status: z.literal('accepted') });
export const signalAnswered = z.object({ run_id: z.string(), status: z.literal('done'), answer: z.string() });
export const signalFailed = z.object({ run_id: z.string(), status: z.literal('failed') });

export const builderMessage = z.object({ text: messageText });
export const builderReply = z.object({
  run_id: z.string(),
  answer: z.string(),
  created: z.array(revealedSecret),
  /** What the builder is waiting for, if anything. */
  approval: approval.nullable(),
});
export type BuilderReply = z.infer<typeof builderReply>;

/** An answer to the builder's own question also brings its next reply. */
export const approvalAnswered = builderReply.partial().extend({ id: z.string(), approved: z.boolean() });

export const botState = z.record(z.string(), z.unknown(), 'must be a JSON object');

export const newReminder = z.strictObject({ text: z.string().trim().min(1, 'must not be blank').max(2000), schedule });
export const reminder = z.object({ ...newReminder.shape, id: z.string(), due_at: z.string(), created_at: z.string() });
export type Reminder = z.infer<typeof reminder>;
