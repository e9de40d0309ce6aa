import multipart from '@fastify/multipart';
import type { z } from 'zod';
import type { Core } from '../core.ts';
import { botParams } from '../protocol/bots.ts';
import {
  type KnowledgeDocument,
  knowledgeDocument,
  knowledgeQuery,
  newKnowledge,
  knowledgeParams as params,
  passages,
} from '../protocol/knowledge.ts';
import { deleted, page, pageQuery } from '../protocol/page.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Documents } from './documents.ts';
import type { FindPassages } from './find-passages.ts';
import { receiveUpload } from './receive-upload.ts';

const MAX_JSON_BYTES = 5 * 1024 * 1024;

export function knowledgeRoutes(app: Listener, { bots, http }: Core, documents: Documents, find: FindPassages): void {
  const base = '/bots/:id/knowledge';
  const accepted = { 202: knowledgeDocument };

  async function add(botId: string, body: z.output<typeof newKnowledge>): Promise<KnowledgeDocument> {
    const { title, text = '', url, site, max_pages } = body;
    const titled = Boolean(title);
    if (url === undefined) {
      return documents.add(botId, 'text', async (keep) => {
        await keep([Buffer.from(text)]);
        return {
          title:
            title ||
            text
              .trim()
              .slice(0, 80)
              .split(/[\r\n]/)[0],
          titled,
          format: 'text',
        };
      });
    }
    await http.check(url);
    return documents.add(botId, site ? 'site' : 'page', async () => ({ title: title || url, titled, url, max_pages }));
  }

  app.register(multipart);

  app.post(
    base,
    { bodyLimit: MAX_JSON_BYTES, schema: { params: botParams, body: newKnowledge.nullish(), response: accepted } },
    async (request, reply) => {
      const { id } = await bots.get(request.params.id);
      if (request.body) return reply.code(202).send(await add(id, request.body));
      if (!request.isMultipart()) throw new HttpError(400, 'Send {title, text} or {url} as JSON, or a multipart file.');
      return reply.code(202).send(await documents.add(id, 'file', (keep) => receiveUpload(request, keep)));
    },
  );

  app.get(
    base,
    { schema: { params: botParams, querystring: pageQuery, response: { 200: page(knowledgeDocument) } } },
    async (request) => documents.list((await bots.get(request.params.id)).id, request.query),
  );

  app.post(
    `${base}/search`,
    { schema: { params: botParams, body: knowledgeQuery, response: { 200: passages } } },
    async (request) => {
      const { query, limit } = request.body;
      return { items: await find((await bots.get(request.params.id)).id, query, { limit }) };
    },
  );

  app.get(`${base}/:kid`, { schema: { params, response: { 200: knowledgeDocument } } }, (request) =>
    documents.get(request.params.id, request.params.kid),
  );

  app.post(`${base}/:kid/reindex`, { schema: { params, response: accepted } }, async (request, reply) =>
    reply.code(202).send(await documents.reindex(request.params.id, request.params.kid)),
  );

  app.delete(`${base}/:kid`, { schema: { params, response: { 200: deleted } } }, async (request) => {
    await documents.delete(request.params.id, request.params.kid);
    return { deleted: true as const, id: request.params.kid };
  });
}
