import { z } from 'zod';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { concerns, isBuilder } from '../concerns.ts';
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
            const chosen = !id && open.length === 1 ? open[0] : open.find((one) => one.id === id);
            // A signal can shape the questions, so they reach the model only through the tool that is marked untrusted.
            if (!chosen) throw new Error('Give the id of one that is waiting. list_approvals shows them.');
            return { id: chosen.id, approve, question: chosen.question, args: chosen.args };
          }),
        // A yes lets a tool act, so it asks as a grant does.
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
