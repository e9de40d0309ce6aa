import { z } from 'zod';
import { deletedFact, type Fact, fact, factChange, updatedFact } from '../../protocol/facts.ts';
import type { Listener } from '../../server/create-listener.ts';
import { HttpError } from '../../server/http-error.ts';
import type { FactEditor, Facts } from './facts.ts';

const params = z.object({ id: z.string() });

export function factRoutes(app: Listener, facts: Facts): void {
  const change = (id: string, work: (editor: FactEditor, old: Fact) => Promise<void>): Promise<void> =>
    facts.edit(async (editor) => {
      const old = await editor.get(id);
      if (!old) throw new HttpError(404, 'There is no fact with this id. GET /api/facts lists them.');
      await work(editor, old);
    });

  app.get('/api/facts', { schema: { response: { 200: z.array(fact) } } }, () => facts.list());

  app.post('/api/facts', { schema: { body: factChange, response: { 200: fact } } }, ({ body }) =>
    facts.edit((editor) => editor.add(body)),
  );

  app.put(
    '/api/facts/:id',
    { schema: { params, body: factChange, response: { 200: updatedFact } } },
    async (request) => {
      await change(request.params.id, (editor, old) => editor.replace(old, request.body));
      return { updated: true as const, fact_id: request.params.id };
    },
  );

  app.delete('/api/facts/:id', { schema: { params, response: { 200: deletedFact } } }, async (request) => {
    await change(request.params.id, (editor, old) => editor.remove(old));
    return { deleted: true as const, fact_id: request.params.id };
  });
}
