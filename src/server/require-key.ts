import type { ApiKey } from '../protocol/keys.ts';
import type { ApiKeys } from './api-keys.ts';
import type { Listener } from './create-listener.ts';
import { HttpError } from './http-error.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** The key that a dashboard call on the public listener came with. The owner listener needs none. */
    apiKey?: ApiKey;
  }
}

/** What each role but `admin` reaches, with all that lies under it. */
const REACH = { operator: '/v1/dashboard/sessions', metrics: '/metrics' };

export function requireKey(app: Listener, keys: ApiKeys): void {
  app.addHook('onRequest', async (request, reply) => {
    const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    request.apiKey = given ? await keys.identify(given) : undefined;
    if (!request.apiKey) {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(401, 'Send a valid key as "Authorization: Bearer KEY". The owner creates keys.');
    }
    const { role } = request.apiKey;
    // The route that matched, since the path as sent has many spellings.
    if (role !== 'admin' && !`${request.routeOptions.url}/`.startsWith(`${REACH[role]}/`)) {
      throw new HttpError(403, `A key of the ${role} role reaches only ${REACH[role]}.`);
    }
  });
}
