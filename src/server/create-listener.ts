import fastify, {
  type FastifyBaseLogger,
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type RawReplyDefaultExpression,
  type RawRequestDefaultExpression,
  type RawServerDefault,
} from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import { HttpError } from './http-error.ts';

export type Listener = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

const MAX_BODY_BYTES = 1024 * 1024;

function detailOf(error: FastifyError): string {
  if (error.validation) {
    const faults = error.validation.slice(0, 5).map(({ instancePath, message }) => {
      const field = instancePath.slice(1).replaceAll('/', '.') || `The ${error.validationContext}`;
      return `${field}: ${message}`;
    });
    return `${faults.join('; ')}.`;
  }
  if (error.statusCode === 415) return 'Send the body as JSON, with "Content-Type: application/json".';
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') return 'The body is over the size limit for this call.';
  return error.message;
}

/** A Fastify instance that checks requests with zod, answers `/health`, and gives every error as `{detail}`. */
export function createListener(log: Logger, trustedProxies: string[] = []): Listener {
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    requestTimeout: 60_000,
    forceCloseConnections: true,
    // Without these, Fastify loads its own JSON Schema compilers, which nothing here uses.
    schemaController: {
      compilersFactory: { buildValidator: () => validatorCompiler, buildSerializer: () => serializerCompiler } as never,
    },
    frameworkErrors: (error, _request, reply) => {
      void (reply as FastifyReply).code(400).send({ detail: error.message });
    },
  }).withTypeProvider<ZodTypeProvider>();

  // Many clients name JSON as the type of a POST or DELETE that has no body.
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) => {
    if (body === '') done(null, undefined);
    else parseJson(request, body as string, done);
  });

  app.setErrorHandler<FastifyError>((error, request, reply) => {
    const status = error.statusCode ?? 500;
    if (status < 500 || error instanceof HttpError) return reply.code(status).send({ detail: detailOf(error) });
    log.error({ err: error }, `${request.method} ${request.routeOptions.url} failed: ${error.message}`);
    if (/^(SQLITE_(FULL|IOERR|BUSY|READONLY)|ENOSPC)/.test(error.code ?? '')) {
      return reply.code(503).send({ detail: 'Beckon cannot write to its disk. Free some space, then try again.' });
    }
    return reply.code(500).send({ detail: 'Beckon ran into a fault of its own. Its log has the details.' });
  });
  app.setNotFoundHandler((request, reply) =>
    reply.code(404).send({ detail: `There is no ${request.method} ${request.url.split('?')[0]?.slice(0, 200)} here.` }),
  );
  app.get('/health', () => ({ status: 'ok' }));
  return app;
}
