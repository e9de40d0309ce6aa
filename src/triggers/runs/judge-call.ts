import type { PendingCall } from '../../agent/agent-loop.ts';
import { ACCESS } from '../../agent/audiences.ts';
import type { Step } from '../../protocol/runs.ts';
import type { Request, StoredApproval } from './approvals.ts';
import type { StoredRun } from './stored-run.ts';

export interface RunSoFar {
  run: Pick<StoredRun, 'retried_at_step' | 'audience' | 'start_by'>;
  /** Who is asking, to begin a sentence. */
  asker: string;
  steps: Step[];
  approvals: StoredApproval[];
}

const MAX_INTENT_CHARACTERS = 300;

/** Whether a call runs now (true), is refused (a sentence for the model), or has to be put to the owner. */
export function judgeCall(pending: PendingCall, { run, asker, steps, approvals }: RunSoFar): true | string | Request {
  const { call, tool } = pending;
  const args = JSON.stringify(call.args);
  const position = steps.length;
  const asked = approvals.filter((approval) => approval.tool === tool.name && approval.args === args);
  if (asked.some((approval) => approval.position === position && approval.decision === 'approved')) return true;
  if (asked.some(({ decision }) => decision === 'denied' || decision === 'expired')) {
    return `The owner did not approve this call to ${tool.name}. Do not try it again.`;
  }

  const repeats =
    ACCESS[tool.access].acts &&
    steps.some((step, index) => {
      if (step.type !== 'tool' || step.status === 'refused') return false;
      // A failure does not show that nothing happened: a line can drop, or a gateway give up, after the deed.
      const doubtful = index < run.retried_at_step || step.status !== 'done';
      return doubtful && step.tool === tool.name && JSON.stringify(step.args) === args;
    });
  if (!repeats && !pending.needsApproval) return true;
  // A caller who is holding the line cannot wait for the owner.
  if (run.audience === 'caller' && run.start_by !== null) return `${tool.name} may have acted, so it was not repeated.`;
  const intent = (tool.intent?.(call.args) ?? `use ${tool.name}`).slice(0, MAX_INTENT_CHARACTERS);
  const question = `${asker} wants to ${intent}${repeats ? ' again, though it may have done so already' : ''}.`;
  return { position, tool: tool.name, args, question };
}
