import type { FastifyReply } from 'fastify';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Mailer } from '../apps/open-apps.ts';
import type { Core } from '../core.ts';
import { botParams } from '../protocol/bots.ts';
import * as shapes from '../protocol/support.ts';
import type { Listener } from '../server/create-listener.ts';
import { openEventStream } from '../server/event-stream.ts';
import { HttpError } from '../server/http-error.ts';
import { admitVisitors } from './admit-visitors.ts';
import { awaitAnswer } from './await-answer.ts';
import { checkIdentity } from './check-identity.ts';
import { type Conversations, findRepeat } from './conversations.ts';
import type { Drafts } from './drafts.ts';
import { followConversation } from './follow-conversation.ts';
import type { Presence } from './presence.ts';
import { createRateLimit } from './rate-limit.ts';
import { messagesAfter, pendingQuestions, type Session } from './session-rows.ts';

const MOST_MESSAGES = 2000;
const MOST_STREAMS_A_SESSION = 100;
const EMAIL_CHANGES_A_MINUTE = 10;

/** One IPv6 customer has a whole /64. */
function networkOf(ip: string): string {
  if (!ipaddr.isValid(ip)) return ip;
  return ipaddr.process(ip).toByteArray().slice(0, 8).join();
}

/** The calls under `/v1` on the public listener. */
export function visitorRoutes(
  app: Listener,
  core: Core,
  parts: { conversations: Conversations; drafts: Drafts; presence: Presence; mailer: Mailer },
): void {
  const { db } = core;
  const { conversations, drafts, presence, mailer } = parts;
  const admitted = admitVisitors(app, core);
  const rateLimit = createRateLimit();
  const openStreams = new Map<string, number>();
  const params = shapes.sessionParams;
  const givesState = { 200: shapes.visitorState };

  function tooMany(reply: FastifyReply, what: string, waitMs: number): HttpError {
    const seconds = Math.ceil(waitMs / 1000);
    reply.header('retry-after', seconds);
    return new HttpError(429, `There are too many ${what}. Try again in ${seconds} seconds.`);
  }

  function limit(reply: FastifyReply, what: string, key: string, perMinute: number): void {
    const waitMs = rateLimit(`${what} ${key}`, perMinute);
    if (waitMs) throw tooMany(reply, what, waitMs);
  }

  function countStream(id: string, change: number): void {
    const count = (openStreams.get(id) ?? 0) + change;
    if (count) openStreams.set(id, count);
    else openStreams.delete(id);
  }

  const stateOf = async (session: Session): Promise<shapes.VisitorState> => ({
    status: session.status,
    assignee: session.assignee,
    operator_present: presence.anyone(),
    answering: session.status === 'bot' && (await pendingQuestions(db, session.id)).length > 0,
    can_email: mailer.isSetUp(),
    email: session.email,
    read_seq: session.visitor_read_seq,
  });

  app.get('/bots/:id', { schema: { params: botParams, response: { 200: shapes.publicBot } } }, (request) => {
    const { id, name, max_message_characters } = admitted(request).bot;
    return { id, name, max_message_characters, operator_present: presence.anyone() };
  });

  app.post(
    '/bots/:id/sessions',
    { schema: { params: botParams, body: shapes.newSession, response: { 201: shapes.createdSession } } },
    async (request, reply) => {
      const { bot } = admitted(request);
      limit(reply, 'new conversations', `${bot.id} ${networkOf(request.ip)}`, bot.sessions_per_minute);
      return reply.code(201).send(await conversations.create(bot.id, checkIdentity(bot.visitor_secret, request.body)));
    },
  );

  app.post(
    '/sessions/:sid/messages',
    { schema: { params, body: shapes.visitorMessage, response: { 200: shapes.visitorAnswer } } },
    async (request, reply) => {
      const { bot, session } = admitted(request);
      const { body } = request;
      const most = bot.max_message_characters;
      // An emoji is two code units, but one character.
      if (body.text.length > most * 2 || [...body.text].length > most) {
        throw new HttpError(400, `A message can have ${most} characters at most. Shorten it, or send it in parts.`);
      }
      let seq = (await findRepeat(db, session.id, 'visitor', body))?.seq;
      if (seq === undefined) {
        if (session.last_seq >= MOST_MESSAGES) throw new HttpError(409, 'This conversation is full. Start a new one.');
        limit(reply, 'messages', session.id, bot.messages_per_minute);
        seq = await conversations.visitorWrites(session, body);
      }
      return (await awaitAnswer(core, session.id, seq, () => reply.raw.destroyed)) ?? reply.hijack();
    },
  );

  app.get(
    '/sessions/:sid/messages',
    { schema: { params, querystring: shapes.afterQuery, response: { 200: shapes.visitorMessages } } },
    async (request) => {
      const { session } = admitted(request);
      return { ...(await stateOf(session)), items: await messagesAfter(db, session, request.query.after) };
    },
  );

  const headers = z.object({ 'last-event-id': shapes.afterQuery.shape.after.unwrap().optional() });
  app.get(
    '/sessions/:sid/events',
    { exposeHeadRoute: false, schema: { params, querystring: shapes.afterQuery, headers: headers.loose() } },
    (request, reply) => {
      const { session } = admitted(request);
      const { id } = session;
      if (openStreams.get(id) === MOST_STREAMS_A_SESSION) throw tooMany(reply, 'open streams', shapes.HEARTBEAT_MS);
      const stream = openEventStream<shapes.VisitorEvent>(reply);
      countStream(id, 1);
      stream.onClose(() => countStream(id, -1));
      const after = request.headers['last-event-id'] ?? request.query.after;
      followConversation(core, { drafts, presence, stateOf }, stream, session, after);
    },
  );

  app.post('/sessions/:sid/escalate', { schema: { params, response: givesState } }, async (request) =>
    stateOf(await conversations.move(admitted(request).session, { type: 'escalate' })),
  );

  app.post(
    '/sessions/:sid/read',
    { schema: { params, body: shapes.readMark, response: givesState } },
    async (request) => stateOf(await conversations.visitorReads(admitted(request).session, request.body?.seq)),
  );

  app.post(
    '/sessions/:sid/email',
    { schema: { params, body: shapes.leftEmail, response: givesState } },
    async (request, reply) => {
      const { session } = admitted(request);
      limit(reply, 'changes of address', session.id, EMAIL_CHANGES_A_MINUTE);
      return stateOf(await conversations.leaveEmail(session, request.body.email));
    },
  );
}
