import type { Message } from '../../agent/language-model.ts';
import type { Database } from '../../db/schema.ts';
import type { Step, ToolStep } from '../../protocol/runs.ts';

/** The steps of each of these runs that has any, in order. */
export async function stepsOf(db: Database, runIds: string[]): Promise<Map<string, Step[]>> {
  if (!runIds.length) return new Map();
  const rows = await db.selectFrom('run_steps').selectAll().where('run_id', 'in', runIds).orderBy('position').execute();
  const groups = Map.groupBy(rows, ({ run_id }) => run_id);
  return new Map([...groups].map(([id, group]) => [id, group.map(({ step }) => JSON.parse(step))]));
}

export async function saveStep(trx: Database, runId: string, position: number, step: Step): Promise<void> {
  await trx
    .insertInto('run_steps')
    .values({ run_id: runId, position, step: JSON.stringify(step) })
    .onConflict((conflict) =>
      conflict.columns(['run_id', 'position']).doUpdateSet((row) => ({ step: row.ref('excluded.step') })),
    )
    .execute();
}

/** Marks a tool's step as done, before its own words are known. False if the step is no longer as it was started. */
export async function finishStep(trx: Database, runId: string, position: number, started: ToolStep): Promise<boolean> {
  const { numUpdatedRows } = await trx
    .updateTable('run_steps')
    .set({ step: JSON.stringify({ ...started, status: 'done', result: 'Done.' }) })
    .where('run_id', '=', runId)
    .where('position', '=', position)
    .where('step', '=', JSON.stringify(started))
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** What the model has said and been told. A call that never came back is left without its result. */
export const messagesOf = (steps: Step[]): Message[] =>
  steps.flatMap((step): Message[] => {
    if (step.type === 'model') {
      return [{ role: 'assistant', text: step.text, ...(step.calls.length > 0 && { calls: step.calls }) }];
    }
    const { call_id: callId, tool: name, result: text, untrusted } = step;
    return text === null ? [] : [{ role: 'tool', callId, name, text, untrusted }];
  });
