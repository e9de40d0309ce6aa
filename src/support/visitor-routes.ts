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
import { capBody } from './cap-body.ts';
import { checkIdentity } from './check-identity.ts';
import { type Conversations, findRepeat } from './conversations.ts';
import type { Drafts } from './drafts.ts';
import { followConversation } from './follow-conversation.ts';
import type { Presence } from './presence.ts';
import { messagesAfter, pendingQuestions, type Session } from './session-rows.ts';
import { createVisitorLimits, networkOf } from './visitor-limits.ts';

const MOST_MESSAGES = 2000;
const BODY_BYTES = 16 * 1024;
/** An emoji, escaped in JSON. */
const BYTES_A_CHARACTER = 12;
const EMAIL_CHANGES_A_MINUTE = 10;

/** The calls under `/v1` on the public listener. */
export function visitorRoutes(
  app: Listener,
  core: Core,
  parts: { conversations: Conversations; drafts: Drafts; presence: Presence; mailer: Mailer },
): void {
  const { db, nodes } = core;
  const { conversations, drafts, presence, mailer } = parts;
  const admitted = admitVisitors(app, core);
  const limits = createVisitorLimits(db);
  const params = shapes.sessionParams;
  const givesState = { 200: shapes.visitorState };

  // Parsing a large body stalls the main thread, and anyone can send one here.
  app.addHook('preParsing', async (request, _reply, body) => {
    if (request.method !== 'POST') return body;
    const characters = request.routeOptions.url?.endsWith('/messages')
      ? admitted(request).bot.max_message_characters
      : 0;
    return capBody(body, BODY_BYTES + characters * BYTES_A_CHARACTER);
  });

  const stateOf = async (session: Session): Promise<shapes.VisitorState> => ({
    status: session.status,
    assignee: session.assignee,
    operator_present: presence.anyone(),
    answering: session.status === 'bot' && (await pendingQuestions(db, session.id)).length > 0,
    // The second means that another node has mail.
    can_email: mailer.isSetUp() || !nodes.canUse('send_email'),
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
      const from = `${bot.id} ${networkOf(request.ip)}`;
      const count = await limits.rate(reply, 'new conversations', from, bot.sessions_per_minute);
      const visitor = checkIdentity(bot.visitor_secret, request.body);
      return reply.code(201).send(await conversations.create(bot.id, visitor, count));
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
        const count = await limits.rate(reply, 'messages', session.id, bot.messages_per_minute);
        seq = await conversations.visitorWrites(session, body, count);
      }
      return (await awaitAnswer(core, session.id, seq, reply.raw)) ?? reply.hijack();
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
      const release = limits.stream(reply, session.id);
      const stream = openEventStream<shapes.VisitorEvent>(reply);
      stream.onClose(release);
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
      const count = await limits.rate(reply, 'changes of address', session.id, EMAIL_CHANGES_A_MINUTE);
      return stateOf(await conversations.leaveEmail(session, request.body.email, count));
    },
  );
}
