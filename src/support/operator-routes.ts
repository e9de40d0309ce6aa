import type { FastifyRequest } from 'fastify';
import type { Core } from '../core.ts';
import { pageOf } from '../db/page-of.ts';
import { deleted, page } from '../protocol/page.ts';
import * as shapes from '../protocol/support.ts';
import type { Listener } from '../server/create-listener.ts';
import { openEventStream } from '../server/event-stream.ts';
import { HttpError } from '../server/http-error.ts';
import { type Conversations, OWNER } from './conversations.ts';
import { inTurn } from './in-turn.ts';
import type { Presence } from './presence.ts';
import { findSession, getSession, messagesAfter, SESSIONS_TOPIC, type Session } from './session-rows.ts';
import { SUMMARY_COLUMNS, summarise } from './summarise.ts';

const operatorOf = (request: FastifyRequest, given?: string | null): string => given ?? request.apiKey?.name ?? OWNER;

/** The calls under `/v1/dashboard/sessions`, which are all that an operator's key reaches. */
export function operatorRoutes(
  app: Listener,
  { db, bus, bots, log }: Core,
  { conversations, presence }: { conversations: Conversations; presence: Presence },
): void {
  const params = shapes.sessionParams;
  const response = { 200: shapes.sessionSummary };
  const sessionOf = (request: { params: { sid: string } }): Promise<Session> => getSession(db, request.params.sid);
  const summaryOf = async (session: Session): Promise<shapes.SessionSummary> =>
    (await summarise(bots, [session]))[0] as shapes.SessionSummary;

  app.get(
    '/sessions',
    { schema: { querystring: shapes.sessionQuery, response: { 200: page(shapes.sessionSummary) } } },
    async ({ query }) => {
      const place = query.order === 'activity' ? 'activity as seq' : 'seq';
      const placed = db.selectFrom('visitor_sessions').select([...SUMMARY_COLUMNS, place]);
      let sessions = db.selectFrom(placed.as('sessions')).selectAll();
      if (query.bot_id) sessions = sessions.where('bot_id', '=', query.bot_id);
      if (query.status) sessions = sessions.where('status', '=', query.status);
      const { items, next_cursor } = await pageOf(sessions, query, (row) => row);
      return { items: await summarise(bots, items), next_cursor };
    },
  );

  app.get('/sessions/events', { exposeHeadRoute: false }, (request, reply) => {
    const stream = openEventStream<shapes.OperatorEvent>(reply);
    const next = inTurn(stream, log);
    const keyId = request.apiKey?.id;
    const queued = new Set<string>();
    const ready = (): void => stream.send({ type: 'ready', operator: operatorOf(request) });

    function changed(id: string | undefined): void {
      if (!id) ready();
      if (!id || queued.has(id)) return;
      queued.add(id);
      next(async () => {
        queued.delete(id);
        const session = await findSession(db, id);
        stream.send(session ? { type: 'session', ...(await summaryOf(session)) } : { type: 'deleted', session_id: id });
      });
    }

    ready();
    stream.onClose(
      presence.arrive(),
      bus.subscribe(SESSIONS_TOPIC, changed),
      bus.subscribe('bots', ready),
      // With no id, a revocation may have been missed. The key is checked again when the stream is reopened.
      bus.subscribe('keys', (id = keyId) => keyId && id === keyId && stream.end()),
    );
  });

  app.get(
    '/sessions/:sid',
    { schema: { params, querystring: shapes.afterQuery, response: { 200: shapes.sessionDetail } } },
    async (request) => {
      const session = await sessionOf(request);
      return { ...(await summaryOf(session)), messages: await messagesAfter(db, session, request.query.after) };
    },
  );

  app.post(
    '/sessions/:sid/messages',
    { schema: { params, body: shapes.operatorMessage, response: { 200: shapes.chatMessage } } },
    async (request) =>
      conversations.operatorWrites(await sessionOf(request), operatorOf(request, request.body.operator), request.body),
  );

  app.post('/sessions/:sid/takeover', { schema: { params, body: shapes.takeover, response } }, async (request) => {
    const claim = { operator: operatorOf(request, request.body?.operator), force: request.body?.force };
    return summaryOf(await conversations.move(await sessionOf(request), { type: 'take_over', ...claim }));
  });

  app.post('/sessions/:sid/resolve', { schema: { params, response } }, async (request) =>
    summaryOf(await conversations.move(await sessionOf(request), { type: 'resolve' })),
  );

  app.post('/sessions/:sid/read', { schema: { params, body: shapes.readMark, response } }, async (request) =>
    summaryOf(await conversations.operatorReads(await sessionOf(request), request.body?.seq)),
  );

  app.delete('/sessions/:sid', { schema: { params, response: { 200: deleted } } }, async (request) => {
    if (request.apiKey?.role === 'operator') throw new HttpError(403, 'An operator key cannot delete a conversation.');
    await conversations.delete(await sessionOf(request));
    return { deleted: true as const, id: request.params.sid };
  });
}
