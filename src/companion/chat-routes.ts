import { z } from 'zod';
import { ModelError } from '../agent/model-error.ts';
import type { ServerEvent } from '../protocol/frames.ts';
import { approvalAnswer } from '../protocol/runs.ts';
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
import { type EventStream, openEventStream } from '../server/event-stream.ts';
import { HttpError } from '../server/http-error.ts';
import type { Chat } from './chats.ts';
import { askConfirmation, type Confirmation } from './confirmation.ts';
import { errorEvent } from './error-event.ts';
import type { ExchangeParts, Question } from './exchange.ts';
import type { LiveChat } from './live-chat.ts';
import { streamTurn } from './stream-turn.ts';

const params = z.object({ id: z.string() });
const CANNOT_ASK = 'Not run: it needs the approval of the owner, who can give it only in the live conversation.';

export function chatRoutes(app: Listener, parts: ExchangeParts & { liveChat: LiveChat }): void {
  const { chats, liveChat } = parts;
  /** Typed turns in one chat go one at a time, so that each sees the answer before it. */
  const lastTurns = new Map<string, Promise<unknown>>();
  const confirmations = new Map<string, Confirmation>();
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

  function inTurn<Result>(chatId: string, work: () => Promise<Result>): Promise<Result> {
    const result = Promise.resolve(lastTurns.get(chatId)).then(work);
    const over: Promise<unknown> = result
      .catch(() => {})
      .then(() => lastTurns.get(chatId) === over && lastTurns.delete(chatId));
    lastTurns.set(chatId, over);
    return result;
  }

  async function answer(chatId: string, text: string): Promise<string> {
    try {
      return await streamTurn(parts, { chatId, text, signal: stopping.signal, approve: async () => CANNOT_ASK });
    } catch (error) {
      await chatOf(chatId);
      throw error instanceof ModelError ? new HttpError(502, error.message) : error;
    }
  }

  /** The stream ends with `thinking_end` or `error`. `signal` aborts when its reader leaves. */
  async function answerInto(
    stream: EventStream<ServerEvent>,
    chatId: string,
    text: string,
    signal: AbortSignal,
  ): Promise<void> {
    let open: Confirmation | undefined;
    signal.addEventListener('abort', () => open?.withdraw());
    const approve: Question['approve'] = ({ call }) => {
      signal.throwIfAborted();
      open = askConfirmation(call, stream.send);
      confirmations.set(chatId, open);
      return open.outcome.finally(() => confirmations.delete(chatId));
    };
    await streamTurn(parts, { chatId, text, signal, approve }, stream.send).then(
      () => stream.send({ type: 'thinking_end' }),
      (error) => stream.send(errorEvent(error)),
    );
    stream.end();
  }

  app.get('/api/sessions', { schema: { response: { 200: z.array(session) } } }, () => chats.list());

  app.post(
    '/api/sessions',
    {
      schema: {
        querystring: z.object({ name: z.string().trim().max(500).optional(), live: z.stringbool().optional() }),
        response: { 200: liveSession },
      },
    },
    async ({ query }) => {
      const chat = await chats.create(query.name || undefined);
      return query.live === false ? { session_id: chat.id, name: chat.name } : goLive(chat);
    },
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
    async ({ params, headers, body: { text } }, reply) => {
      const { id: chatId } = await chatOf(params.id);
      if (!headers.accept?.includes('text/event-stream')) {
        return { answer: await inTurn(chatId, () => answer(chatId, text)) };
      }
      const stream = openEventStream<ServerEvent>(reply);
      const left = new AbortController();
      stream.onClose(() => left.abort());
      const signal = AbortSignal.any([left.signal, stopping.signal]);
      await inTurn(chatId, () => answerInto(stream, chatId, text, signal));
      return reply;
    },
  );

  app.post(
    '/api/sessions/:id/confirmations/:request_id',
    {
      schema: {
        params: params.extend({ request_id: z.string() }),
        body: approvalAnswer,
        response: { 200: approvalAnswer },
      },
    },
    ({ params, body }) => {
      const open = confirmations.get(params.id);
      if (open?.id !== params.request_id) throw new HttpError(404, 'This question is not open any more.');
      open.answer(body.approve, true);
      return body;
    },
  );
}
