import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import type { Listener } from './create-listener.ts';

const USABLE_ID = /^[\w.-]{8,64}$/;
/** So that a flood neither waits for the log nor pushes all else out of it. */
const MOST_LINES_A_SECOND = 20;

/** The pattern that matched. A path as sent may hold a trigger's unguessable id, and a query the owner's words. */
export const routeOf = (request: FastifyRequest): string => request.routeOptions.url ?? 'unmatched';

/**
 * Gives each request an id, which is the proxy's or sender's own if it has one, and returns it in `X-Request-Id`.
 * Changes and refusals are logged. At the `debug` level reads are too, and no line is left out.
 */
export function traceRequests(app: Listener, log: Logger): void {
  const logsAll = log.isLevelEnabled('debug');
  let second = 0;
  let lines = 0;
  let leftOut = 0;

  function hasRoom(): boolean {
    const now = Math.floor(performance.now() / 1000);
    lines = now === second ? lines + 1 : 1;
    second = now;
    if (lines > MOST_LINES_A_SECOND) leftOut++;
    return lines <= MOST_LINES_A_SECOND;
  }

  function write(request: FastifyRequest, reply: FastifyReply): void {
    const fields = {
      request_id: request.id,
      run_id: reply.getHeader('x-run-id'),
      status: reply.statusCode,
      ms: Math.round(reply.elapsedTime),
      left_out: leftOut || undefined,
    };
    leftOut = 0;
    log.info(fields, `${request.method} ${routeOf(request)}`);
  }

  app.addHook('onRequest', (request, reply, done) => {
    const given = request.headers['x-request-id'];
    request.id = typeof given === 'string' && USABLE_ID.test(given) ? given : randomUUID();
    reply.header('x-request-id', request.id);
    done();
  });
  app.addHook('onResponse', (request, reply, done) => {
    const isRoutine = reply.statusCode < 400 && ['GET', 'HEAD', 'OPTIONS'].includes(request.method);
    if (logsAll || (!isRoutine && hasRoom())) write(request, reply);
    done();
  });
}
