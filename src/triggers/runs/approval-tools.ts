import { z } from 'zod';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { concerns, isBuilder } from '../concerns.ts';
import { pickOne } from '../pick-one.ts';
import type { Approvals } from './approvals.ts';

const TOPIC = /approv|\bden(y|ied)\b/i;

/** Lets the owner answer a waiting run in live talk. */
export function approvalTools(approvals: Approvals): Toolbox {
  return {
    async tools(occasion) {
      if (occasion.scope.audience !== 'owner' || isBuilder(occasion.scope) || !concerns(occasion, TOPIC)) return [];
      const { items: open } = await approvals.list({ limit: 50 });
      if (!open.length) return [];
      const list = defineTool({
        name: 'list_approvals',
        description: "Lists what is waiting for the owner's approval.",
        access: 'private',
        untrusted: true,
        input: z.object({}),
        intent: () => 'look at what is waiting for your approval',
        run: () => open.map(({ id, question, args }) => `${id}: ${question} ${JSON.stringify(args)}`).join('\n'),
      });
      const answer = defineTool({
        name: 'answer_approval',
        description: 'Approves or denies what a run is waiting for.',
        access: 'manage',
        // The owner is asked in the stored request's own words, whatever the model has said about it.
        input: z
          .object({ id: z.string().optional().describe('Needed when several are waiting'), approve: z.boolean() })
          .overwrite(({ id, approve }) => {
            const chosen = !id && open.length === 1 ? open[0] : pickOne(open, id ?? '', ({ question }) => question);
            return { id: chosen?.id, approve, question: chosen?.question, args: chosen?.args };
          }),
        alwaysAsks: ({ approve }) => approve,
        intent: ({ id, approve }) =>
          `${approve ? 'approve' : 'deny'} this: ${open.find((one) => one.id === id)?.question.replace(/\.$/, '')}`,
        async run({ id = '', approve }) {
          await approvals.answer(id, approve);
          return approve ? 'Approved. The run goes on.' : 'Denied.';
        },
      });
      return [list, answer];
    },
  };
}
