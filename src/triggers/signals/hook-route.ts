import { z } from 'zod';
import { MAX_SIGNAL_BYTES, signalAccepted, signalAnswered, signalFailed } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import { SCHEMES } from '../../webhooks/schemes/schemes.ts';
import type { AwaitRun } from '../runs/await-run.ts';
import { noSuchTrigger, type StoredTrigger } from '../stored-trigger.ts';
import type { Intake } from './intake.ts';

export interface HookParts {
  triggerOf(id: string): Promise<StoredTrigger | undefined>;
  intake: Intake;
  awaitRun: AwaitRun;
}

const BYTES = 'application/octet-stream';
const NO_BODY = Buffer.alloc(0);
const schema = {
  params: z.object({ tid: z.string() }),
  response: { 200: signalAnswered, 202: signalAccepted, 401: z.object({ detail: z.string() }), 502: signalFailed },
};

/** Refuses in the order 404, 413, 401, 409. Nothing is written before the signature has been checked. */
export function hookRoute(listener: Listener, { triggerOf, intake, awaitRun }: HookParts): void {
  listener.register(async (app: Listener) => {
    app.addContentTypeParser(BYTES, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    app.addHook<{ Params: { tid: string } }>('onRequest', async ({ params, raw }) => {
      if (!(await triggerOf(params.tid))) throw noSuchTrigger();
      // Whatever type the sender names, a malformed one too, the body is only bytes.
      raw.headers['content-type'] = BYTES;
    });

    app.post('/v1/hooks/:tid', { bodyLimit: MAX_SIGNAL_BYTES, schema }, async (request, reply) => {
      // Read again, since a secret may have been revoked while the body was arriving.
      const trigger = await triggerOf(request.params.tid);
      if (!trigger) throw noSuchTrigger();
      const { secret, old_secret, old_secret_until, fields } = trigger;
      const { headers } = request.raw;
      const body = (request.body as Buffer | undefined) ?? NO_BODY;
      const { verify, advice } = SCHEMES[fields.signature_scheme];
      const now = Date.now();
      const signed =
        verify(secret, body, headers, now) ||
        (old_secret !== null && now < Number(old_secret_until) && verify(old_secret, body, headers, now));
      if (!signed) return reply.code(401).send({ detail: `The signature is missing or wrong. ${advice}` });

      const eventId = fields.dedupe_header ? headers[fields.dedupe_header.toLowerCase()]?.toString() : undefined;
      const { runId: run_id, waits } = await intake({ triggerId: trigger.id, body, eventId });
      reply.header('x-run-id', run_id);
      if (!waits) return reply.code(202).send({ status: 'accepted' });
      const run = await awaitRun(run_id, reply.raw);
      if (run?.stage !== 'done') return reply.code(502).send({ run_id, status: 'failed' });
      return reply.code(200).send({ run_id, status: 'done', answer: run.answer ?? '' });
    });
  });
}
