import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentEvent, PendingCall } from '../../agent/agent-loop.ts';
import { ACCESS } from '../../agent/audiences.ts';
import type { Brief } from '../../agent/create-agent.ts';
import { ModelError } from '../../agent/model-error.ts';
import type { Core } from '../../core.ts';
import type { Database } from '../../db/schema.ts';
import { StorageUnavailableError } from '../../db/storage-unavailable.ts';
import type { Step, ToolStep } from '../../protocol/runs.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import type { Job } from '../../queue/queue.ts';
import type { Approvals } from './approvals.ts';
import { judgeCall } from './judge-call.ts';
import type { Ending, Ledger } from './ledger.ts';
import { patientCommit } from './patient-commit.ts';
import { finishStep, messagesOf, saveStep, stepsOf } from './steps.ts';
import { findHead, type RunHead, type StoredRun } from './stored-run.ts';

export interface RunParts {
  core: Core;
  ledger: Ledger;
  approvals: Approvals;
  /** A run's working time. */
  limitMs: number;
}

export interface Assignment {
  run: StoredRun;
  brief: Brief;
  asker: string;
}

const MAX_STEPS = 25;
const RETRY_DELAYS_MS = [500, 2000, 6000];
const MAX_RETRY_AFTER_MS = 60_000;

/**
 * Takes a running run on from its last finished step, until it ends, waits for the owner or is cancelled.
 * Each step is on disk before the next begins. It throws only when the job should be run again.
 */
export async function performRun(
  { core, ledger, approvals, limitMs }: RunParts,
  job: Job,
  { run, brief, asker }: Assignment,
): Promise<void> {
  const steps = (await stepsOf(core.db, [run.id])).get(run.id) ?? [];
  const asked = run.digest ? await approvals.ofRun(run.id) : [];
  const began = performance.now() - run.worked_ms;
  const stop = new AbortController();
  const signal = AbortSignal.any([job.signal, stop.signal]);
  const late = new ModelError('generic', `The run did not finish in its ${limitMs / 1000} seconds of working time.`);

  /** `always` is stored even if the run has been cancelled; `ifRunning` is not, and the work then stops. */
  async function store(
    always?: (trx: Database) => Promise<void>,
    ifRunning?: (trx: Database, head: RunHead) => Promise<void>,
    commit = patientCommit(job),
  ): Promise<boolean> {
    const running = await commit(async (trx) => {
      const head = await findHead(trx, run.id);
      if (head) await always?.(trx);
      if (head?.stage === 'running') await ifRunning?.(trx, head);
      return head?.stage === 'running';
    });
    core.bus.publish('runs', run.id);
    if (!running) stop.abort();
    return running;
  }

  async function clock(trx: Database, head: RunHead): Promise<void> {
    await ledger.move(trx, head, 'running', { worked_ms: Math.round(performance.now() - began) });
  }

  const ending = (how: Ending) => (trx: Database, head: RunHead) => ledger.end(trx, head, how);

  /** Neither a denial nor a crash, which leaves a step to be marked, counts towards the trigger's pause. */
  async function fail(error: string, mark?: (trx: Database) => Promise<void>): Promise<void> {
    const blameless = mark !== undefined || asked.some(({ decision }) => decision !== 'approved');
    await store(mark, ending({ stage: 'failed', error, blameless }));
    core.bus.publish('triggers', run.trigger_id);
  }

  /** Stores the running tool's effect with the mark that it ran, so that neither a crash nor a retry repeats it. */
  async function commitEffect<Result>(work: (trx: Database) => Promise<Result>): Promise<Result> {
    const [position, started] = [steps.length - 1, steps.at(-1) as ToolStep];
    let result: Result | undefined;
    await store(async (trx) => {
      if (await finishStep(trx, run.id, position, started)) result = await work(trx);
    });
    return result as Result;
  }

  async function beforeTool(pending: PendingCall): Promise<true | string> {
    const verdict = judgeCall(pending, { run, asker, steps, approvals: asked });
    if (typeof verdict !== 'object') return verdict;
    await store(undefined, (trx, head) => approvals.ask(trx, head, verdict));
    core.bus.publish('approvals');
    stop.abort();
    throw signal.reason;
  }

  async function record(event: Exclude<AgentEvent, { type: 'text' }>): Promise<void> {
    const at = new Date().toISOString();
    const position = steps.length;
    if (event.type === 'reply') {
      const { text, calls = [] } = event.message;
      const { inputTokens: input_tokens, outputTokens: output_tokens } = event.usage;
      const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
      const step: Step = { type: 'model', at, text, calls, usage };
      steps.push(step);
      const save = async (trx: Database): Promise<void> => {
        await saveStep(trx, run.id, position, step);
        if (run.audience !== 'owner') await core.budgets.record(trx, run.bot_id, 'triggers', usage.total_tokens);
      };
      await store(save, calls.length ? clock : ending({ stage: 'done', answer: text.trim() }));
      return;
    }
    const { id: call_id, name: tool, args } = event.call;
    const call = { type: 'tool', at, call_id, tool, args, acts: false, untrusted: false } as const;
    if (event.type === 'tool_start') {
      const step: Step = { ...call, status: 'started', result: null, acts: ACCESS[event.tool.access].acts === true };
      // Throwing here keeps the tool from running.
      if (!(await store(undefined, (trx) => saveStep(trx, run.id, position, step)))) throw signal.reason;
      steps.push(step);
      return;
    }
    const { status, message } = event;
    const start = status === 'refused' ? call : (steps.pop() as ToolStep);
    const step: Step = { ...start, status, result: message.text, untrusted: message.untrusted === true };
    const place = steps.push(step) - 1;
    // If the database is away, a harmless tool may have failed for that alone. Throwing has it run again.
    const commit = status === 'failed' && !step.acts ? job.commit : undefined;
    await store((trx) => saveStep(trx, run.id, place, step), clock, commit);
  }

  /** A provider's passing fault is tried again, and each step gets its own tries. */
  async function converse(): Promise<void> {
    const scope = { ...brief.scope, commit: commitEffect };
    for (let faults = 0; ; faults++) {
      const maxSteps = MAX_STEPS - steps.slice(run.retried_at_step).filter(({ type }) => type === 'model').length;
      const messages = [...brief.messages, ...messagesOf(steps)];
      try {
        for await (const event of core.agent.run({ ...brief, scope, messages, maxSteps, signal, beforeTool })) {
          if (event.type === 'text') continue;
          await record(event);
          faults = 0;
        }
        return;
      } catch (error) {
        const delayMs = RETRY_DELAYS_MS[faults];
        if (!(error instanceof ModelError && error.retryable) || delayMs === undefined) throw error;
        await sleep(Math.min(MAX_RETRY_AFTER_MS, error.retryAfterMs ?? delayMs), undefined, { signal });
      }
    }
  }

  const last = steps.at(-1);
  // Its answer came in just after it was cancelled, and it has been retried since.
  if (last?.type === 'model' && !last.calls.length) {
    return void (await store(undefined, ending({ stage: 'done', answer: last.text.trim() })));
  }
  if (last?.type === 'tool' && last.status === 'started') {
    const mark = (trx: Database) => saveStep(trx, run.id, steps.length - 1, { ...last, status: 'interrupted' });
    if (last.acts && steps.length > run.retried_at_step) {
      return fail(`Beckon stopped while ${last.tool} was running. It may have acted, so it was not run again.`, mark);
    }
    await store(mark);
  }

  const timer = setTimeout(() => stop.abort(late), Math.max(0, limitMs - run.worked_ms));
  function stopIfCancelled(id: string | undefined): void {
    // A failure here changes nothing: the next step looks again.
    if ([undefined, run.id, run.trigger_id, run.bot_id].includes(id)) store().catch(() => {});
  }
  const subscriptions = ['cancelled', 'bots'].map((topic) => core.bus.subscribe(topic, stopIfCancelled));
  try {
    await converse();
  } catch (thrown) {
    job.signal.throwIfAborted();
    if (thrown instanceof StorageUnavailableError) throw thrown;
    const error = stop.signal.aborted ? stop.signal.reason : thrown;
    if (stop.signal.aborted && error !== late) return;
    if (error instanceof ModelError || error instanceof SetupError) return await fail(error.message);
    core.log.error({ err: error, run_id: run.id }, `A run failed: ${(error as Error).message}`);
    await fail(`The run could not go on: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}
