import type { AddressInfo } from 'node:net';
import type { FastifyRequest } from 'fastify';
import type { Core } from '../core.ts';
import type { Bot } from '../protocol/bots.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import { hashToken } from './conversations.ts';
import { findSession, noSession, type Session } from './session-rows.ts';

/** Whom a visitor's call is for. Only routes with a `:sid` have a session. */
interface Admitted {
  bot: Bot;
  session: Session;
}

const PREFLIGHT = {
  'access-control-allow-methods': 'GET, POST',
  'access-control-allow-headers': 'authorization, content-type, last-event-id, cache-control',
  'access-control-max-age': '7200',
};

/** Checks the origin, the bot and the token of every call in this scope, before its body is read. */
export function admitVisitors(
  app: Listener,
  { db, bots, listeners }: Pick<Core, 'db' | 'bots' | 'listeners'>,
): (request: FastifyRequest) => Admitted {
  const admitted = new WeakMap<FastifyRequest, Admitted>();

  function ownOrigins(): (string | undefined)[] {
    const ports = [listeners.owner, listeners.public].flatMap(
      ({ server }) => (server.address() as AddressInfo | null)?.port ?? [],
    );
    const loopback = ports.flatMap((port) =>
      ['127.0.0.1', 'localhost', '[::1]'].map((host) => `http://${host}:${port}`),
    );
    return [URL.parse(listeners.publicUrl())?.origin, ...loopback];
  }
  const allows = ({ allowed_origins }: Bot, origin: string): boolean =>
    allowed_origins.includes('*') || allowed_origins.includes(origin) || ownOrigins().includes(origin);

  app.addHook('onRequest', async (request, reply) => {
    const { id, sid } = request.params as { id?: string; sid?: string };
    const session = sid === undefined ? undefined : await findSession(db, sid);
    const found = await bots.find(session?.bot_id ?? id ?? '');
    const bot = found?.public_chat ? found : undefined;

    reply.headers({ vary: 'Origin', 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    const { origin, authorization = '' } = request.headers;
    if (origin !== undefined) {
      // Any page may read a 404, or a widget could not tell a lost conversation from a lost network.
      if (bot && !allows(bot, origin)) {
        throw new HttpError(403, "This site may not use this bot. Add its origin to the bot's allowed_origins.");
      }
      reply.headers({ 'access-control-allow-origin': origin, 'access-control-expose-headers': 'retry-after' });
    }
    if (request.method === 'OPTIONS') return;
    if (!bot)
      throw sid === undefined ? new HttpError(404, 'There is no bot with this id and public_chat on.') : noSession();
    if (session && hashToken(authorization.replace(/^Bearer +/i, '')) !== session.token_hash) {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(401, 'Send the token of this conversation as "Authorization: Bearer TOKEN".');
    }
    admitted.set(request, { bot, session: session as Session });
  });

  for (const path of ['/bots/:id', '/bots/:id/sessions', '/sessions/:sid/:call']) {
    app.options(path, (_request, reply) => reply.code(204).headers(PREFLIGHT).send());
  }
  return (request) => admitted.get(request) as Admitted;
}
