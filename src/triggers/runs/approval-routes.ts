import { z } from 'zod';
import { page, pageQuery } from '../../protocol/page.ts';
import { approval, approvalAnswer } from '../../protocol/runs.ts';
import { approvalAnswered } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import type { Builder } from '../builder/builder.ts';
import type { Approvals } from './approvals.ts';

export function approvalRoutes(app: Listener, approvals: Approvals, builder: Builder): void {
  app.get('/approvals', { schema: { querystring: pageQuery, response: { 200: page(approval) } } }, ({ query }) =>
    approvals.list(query),
  );

  app.post(
    '/approvals/:id',
    { schema: { params: z.object({ id: z.string() }), body: approvalAnswer, response: { 200: approvalAnswered } } },
    async ({ params: { id }, body: { approve } }, { raw }) => {
      const run = await approvals.answer(id, approve);
      return {
        id,
        approved: approve,
        run_id: run.id,
        ...(run.audience === 'owner' && (await builder.reply(run, raw))),
      };
    },
  );
}
