import { z } from 'zod';
import { apiKey, createdKey, newKey } from '../protocol/keys.ts';
import { deleted, page, pageQuery } from '../protocol/page.ts';
import type { Bus } from '../queue/bus.ts';
import type { ApiKeys } from './api-keys.ts';
import type { Listener } from './create-listener.ts';
import { HttpError } from './http-error.ts';

/** A revoked key's id is published on the `keys` topic, so that streams opened with it can end. */
export function keyRoutes(app: Listener, keys: ApiKeys, bus: Bus): void {
  app.get('/keys', { schema: { querystring: pageQuery, response: { 200: page(apiKey) } } }, ({ query }) =>
    keys.list(query),
  );

  app.post('/keys', { schema: { body: newKey, response: { 201: createdKey } } }, async ({ body }, reply) =>
    reply.code(201).send(await keys.create(body.name, body.role)),
  );

  app.delete(
    '/keys/:id',
    { schema: { params: z.object({ id: z.string() }), response: { 200: deleted } } },
    async ({ params: { id } }) => {
      if (!(await keys.revoke(id))) throw new HttpError(404, 'There is no key with this id.');
      bus.publish('keys', id);
      return { deleted: true as const, id };
    },
  );
}
