import type { IncomingMessage } from 'node:http';
import fastify, {
  type FastifyBaseLogger,
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
  type RawReplyDefaultExpression,
  type RawRequestDefaultExpression,
  type RawServerDefault,
} from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import { isTooDeep, MAX_JSON_DEPTH } from '../protocol/is-too-deep.ts';
import { CONNECTION_LIMITS, RETRY_AFTER_SECONDS } from './connection-limits.ts';
import { HttpError } from './http-error.ts';
import { limitConnections } from './limit-connections.ts';

export type Listener = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

const MAX_BODY_BYTES = 1024 * 1024;
/** A fault may quote the request, as in a list of unknown keys. */
const MAX_FAULT_CHARACTERS = 500;

function detailOf(error: FastifyError, { routeOptions }: FastifyRequest): string {
  if (error.validation) {
    const faults = error.validation.slice(0, 5).map(({ instancePath, message }) => {
      const field = instancePath.slice(1).replaceAll('/', '.') || `The ${error.validationContext}`;
      return `${field}: ${message}`.slice(0, MAX_FAULT_CHARACTERS);
    });
    return `${faults.join('; ')}.`;
  }
  if (error.statusCode === 415) return 'Send the body as JSON, with "Content-Type: application/json".';
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return `The body is over the size limit for this call, ${routeOptions.bodyLimit.toLocaleString('en')} bytes.`;
  }
  return error.message;
}

function whyUnstored(error: FastifyError): string | undefined {
  if (error instanceof StorageUnavailableError) return error.message;
  if (/^(SQLITE_(FULL|IOERR|BUSY|READONLY)|ENOSPC|EDQUOT)/.test(error.code ?? ''))
    return 'Beckon cannot write to its disk. Free some space, then try again.';
}

/** A Fastify instance that checks requests with zod, answers `/health`, and gives every error as `{detail}`. */
export function createListener(log: Logger, trustedProxies: string[] = [], limits = CONNECTION_LIMITS): Listener {
  const http = {
    headersTimeout: limits.headersMs,
    connectionsCheckingInterval: limits.headersMs / 2,
    // Java's client and `curl --http2` offer h2c with every request, and then expect an ordinary answer.
    shouldUpgradeCallback: ({ headers }: IncomingMessage): boolean =>
      headers.upgrade?.toLowerCase() === 'websocket' && app.server.listenerCount('upgrade') > 0,
  };
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    requestTimeout: limits.requestMs,
    http,
    forceCloseConnections: true,
    // Without these, Fastify loads its own JSON Schema compilers, which nothing here uses.
    schemaController: {
      compilersFactory: { buildValidator: () => validatorCompiler, buildSerializer: () => serializerCompiler } as never,
    },
    frameworkErrors: (error, _request, reply) => {
      void (reply as FastifyReply).code(400).send({ detail: error.message });
    },
  }).withTypeProvider<ZodTypeProvider>();
  limitConnections(app, limits);

  // Many clients name JSON as the type of a POST or DELETE that has no body.
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) => {
    if (body === '') done(null, undefined);
    else if (isTooDeep(body as string))
      done(new HttpError(400, `JSON may be nested ${MAX_JSON_DEPTH} levels deep at most.`));
    else parseJson(request, body as string, done);
  });

  app.setErrorHandler<FastifyError>((error, request, reply) => {
    const status = error.statusCode ?? 500;
    if (status < 500 || error instanceof HttpError)
      return reply.code(status).send({ detail: detailOf(error, request) });
    const cause = error instanceof StorageUnavailableError ? (error.cause as Error) : error;
    log.error(
      { err: cause, request_id: request.id },
      `${request.method} ${request.routeOptions.url} failed: ${cause.message}`,
    );
    const unstored = whyUnstored(error);
    if (unstored) return reply.code(503).header('retry-after', RETRY_AFTER_SECONDS).send({ detail: unstored });
    return reply.code(500).send({ detail: 'Beckon ran into a fault of its own. Its log has the details.' });
  });
  app.setNotFoundHandler((request, reply) =>
    reply.code(404).send({ detail: `There is no ${request.method} ${request.url.split('?')[0]?.slice(0, 200)} here.` }),
  );
  app.get('/health', () => ({ status: 'ok' }));
  return app;
}
