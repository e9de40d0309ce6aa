import { z } from 'zod';
import { botParams } from './bots.ts';
import { pageQuery } from './page.ts';

export const runStatus = z.enum(['queued', 'running', 'waiting', 'done', 'failed', 'cancelled']);
export type RunStatus = z.infer<typeof runStatus>;

const usage = z.object({ input_tokens: z.number(), output_tokens: z.number(), total_tokens: z.number() });

export const step = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('model'),
    at: z.string(),
    text: z.string(),
    calls: z.array(z.object({ id: z.string(), name: z.string(), args: z.unknown() })),
    usage,
  }),
  z.object({
    type: z.literal('tool'),
    at: z.string(),
    call_id: z.string(),
    tool: z.string(),
    args: z.unknown(),
    /** `interrupted`: Beckon stopped before the result came back. */
    status: z.enum(['started', 'interrupted', 'done', 'failed', 'refused']),
    result: z.string().nullable(),
    /** Its effect cannot be taken back. */
    acts: z.boolean(),
    /** Its result holds other people's words. */
    untrusted: z.boolean(),
  }),
]);
export type Step = z.infer<typeof step>;
export type ToolStep = Extract<Step, { type: 'tool' }>;

export const run = z.object({
  id: z.string(),
  bot_id: z.string(),
  /** Null for a message to the builder. */
  trigger_id: z.string().nullable(),
  status: runStatus,
  input: z.string(),
  answer: z.string().nullable(),
  error: z.string().nullable(),
  steps: z.array(step),
  usage,
  created_at: z.string(),
  finished_at: z.string().nullable(),
});
export type Run = z.infer<typeof run>;

export const runQuery = pageQuery.extend({
  status: z.union([runStatus, z.literal('')], `must be one of ${runStatus.options.join(', ')}`).optional(),
  trigger_id: z.string().optional(),
});
export type RunQuery = z.output<typeof runQuery>;
export const runParams = botParams.extend({ run_id: z.string() });

export const runCounts = z.object({
  /** The runs that ended on each day, in the owner's time zone, newest first. */
  days: z.array(z.object({ day: z.string(), status: runStatus, count: z.number() })),
  open: z.object({ queued: z.number(), running: z.number(), waiting: z.number() }),
});
export type RunCounts = z.infer<typeof runCounts>;

export const approval = z.object({
  id: z.string(),
  bot_id: z.string(),
  run_id: z.string(),
  tool: z.string(),
  args: z.unknown(),
  /** The request in a sentence. */
  question: z.string(),
  created_at: z.string(),
  expires_at: z.string(),
});
export type Approval = z.infer<typeof approval>;

export const approvalAnswer = z.object({ approve: z.boolean() });
