import { z } from 'zod';
import { ModelError } from '../agent/model-error.ts';
import {
  deletedSession,
  liveSession,
  renamedSession,
  session,
  sessionName,
  transcriptLine,
  typedAnswer,
  typedTurn,
} from '../protocol/sessions.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Chat } from './chats.ts';
import { type ExchangeParts, startExchange } from './exchange.ts';
import type { LiveChat } from './live-chat.ts';

const params = z.object({ id: z.string() });
const CANNOT_ASK = 'Not run: it needs the approval of the owner, who can give it only in the live conversation.';

export function chatRoutes(app: Listener, parts: ExchangeParts & { liveChat: LiveChat }): void {
  const { chats, liveChat } = parts;
  /** Typed turns in one chat go one at a time, so that each sees the answer before it. */
  const lastTurns = new Map<string, Promise<unknown>>();
  const stopping = new AbortController();
  app.addHook('preClose', async () => stopping.abort());

  async function chatOf(id: string): Promise<Chat> {
    const chat = await chats.find(id);
    if (!chat) throw new HttpError(404, 'There is no chat with this id. GET /api/sessions lists them.');
    return chat;
  }

  function goLive(chat: Chat): z.infer<typeof liveSession> {
    liveChat.switchTo(chat);
    return { session_id: chat.id, name: chat.name };
  }

  async function answer(chatId: string, text: string): Promise<string> {
    const exchange = startExchange(parts, {
      chatId,
      text,
      committed: Promise.resolve(),
      signal: stopping.signal,
      approve: async () => CANNOT_ASK,
    });
    let reply = '';
    try {
      await exchange.stored;
      for await (const event of exchange.events) if (event.type === 'text') reply += event.text;
    } catch (error) {
      await chatOf(chatId);
      throw error instanceof ModelError ? new HttpError(502, error.message) : error;
    }
    return reply.trim();
  }

  app.get('/api/sessions', { schema: { response: { 200: z.array(session) } } }, () => chats.list());

  app.post(
    '/api/sessions',
    {
      schema: {
        querystring: z.object({ name: z.string().trim().max(500).optional() }),
        response: { 200: liveSession },
      },
    },
    async ({ query }) => goLive(await chats.create(query.name || undefined)),
  );

  app.post('/api/sessions/:id/resume', { schema: { params, response: { 200: liveSession } } }, async (request) =>
    goLive(await chatOf(request.params.id)),
  );

  app.put(
    '/api/sessions/:id',
    { schema: { params, body: z.object({ name: sessionName }), response: { 200: renamedSession } } },
    async (request) => {
      const { id } = await chatOf(request.params.id);
      await chats.rename(id, request.body.name);
      return { renamed: true as const, session_id: id, name: request.body.name };
    },
  );

  app.delete('/api/sessions/:id', { schema: { params, response: { 200: deletedSession } } }, async (request) => {
    const { id } = await chatOf(request.params.id);
    await chats.delete(id);
    // A connected orb needs another chat to show.
    if (liveChat.events.listenerCount('left') > 0) await liveChat.get();
    return { deleted: true as const, session_id: id };
  });

  app.get(
    '/api/sessions/:id/messages',
    { schema: { params, response: { 200: z.array(transcriptLine) } } },
    async (request) => chats.transcript((await chatOf(request.params.id)).id),
  );

  app.post(
    '/api/sessions/:id/messages',
    { schema: { params, body: typedTurn, response: { 200: typedAnswer } } },
    async (request) => {
      const { id } = await chatOf(request.params.id);
      const answered = Promise.resolve(lastTurns.get(id)).then(() => answer(id, request.body.text));
      const over: Promise<unknown> = answered
        .catch(() => {})
        .then(() => lastTurns.get(id) === over && lastTurns.delete(id));
      lastTurns.set(id, over);
      return { answer: await answered };
    },
  );
}
