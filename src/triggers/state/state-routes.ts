import type { FastifyReply } from 'fastify';
import type { Bots } from '../../bots/bots.ts';
import { botParams as params } from '../../protocol/bots.ts';
import { botState } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import { HttpError } from '../../server/http-error.ts';
import type { BotState, Snapshot } from './bot-state.ts';

const response = { 200: botState };

function shown(reply: Pick<FastifyReply, 'header'>, { json, version }: Snapshot): Record<string, unknown> {
  reply.header('etag', `"${version}"`);
  return JSON.parse(json);
}

export function stateRoutes(app: Listener, state: BotState, bots: Bots): void {
  app.get('/bots/:id/state', { schema: { params, response } }, async (request, reply) =>
    shown(reply, await state.read((await bots.get(request.params.id)).id)),
  );

  app.put('/bots/:id/state', { schema: { params, body: botState, response } }, async (request, reply) => {
    // A proxy that compresses replies makes their tags weak.
    const tags = request.headers['if-match']?.split(',').map((tag) => tag.trim().replace(/^W\/|"/g, ''));
    const saved = await state.change((await bots.get(request.params.id)).id, ({ version }) => {
      if (!tags || tags.includes('*') || tags.includes(String(version))) return request.body;
      throw new HttpError(412, 'The state has changed since you read it. GET it again, and send its new ETag.');
    });
    return shown(reply, saved);
  });
}
