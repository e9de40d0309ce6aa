import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { MAX_SIGNAL_BYTES, signalAccepted, signalAnswered, signalFailed } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import type { Drain } from '../../server/drain.ts';
import { SCHEMES } from '../../webhooks/schemes/schemes.ts';
import type { AwaitRun } from '../runs/await-run.ts';
import { noSuchTrigger, type StoredTrigger, secretsOf } from '../stored-trigger.ts';
import { type Intake, wrongSignature } from './intake.ts';
import type { TriggerOf } from './trigger-cache.ts';

export interface HookParts {
  triggerOf: TriggerOf;
  intake: Intake;
  awaitRun: AwaitRun;
  drain: Drain;
}

const BYTES = 'application/octet-stream';
const NO_BODY = Buffer.alloc(0);
const refusal = z.object({ detail: z.string() });
const schema = {
  params: z.object({ tid: z.string() }),
  response: { 200: signalAnswered, 202: signalAccepted, 401: refusal, 502: signalFailed, 503: refusal },
};

function signingSecret(trigger: StoredTrigger, body: Buffer, headers: IncomingHttpHeaders): string | undefined {
  const { verify } = SCHEMES[trigger.fields.signature_scheme];
  return secretsOf(trigger).find((secret) => verify(secret, body, headers, Date.now()));
}

/** Refuses in the order 404, 413, 401, 409. Nothing is written before the signature has been checked. */
export function hookRoute(listener: Listener, { triggerOf, intake, awaitRun, drain }: HookParts): void {
  listener.register(async (app: Listener) => {
    app.addContentTypeParser(BYTES, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    app.addHook<{ Params: { tid: string } }>('onRequest', async ({ params, raw }) => {
      if (!(await triggerOf(params.tid))) throw noSuchTrigger();
      // Whatever type the sender names, a malformed one too, the body is only bytes.
      raw.headers['content-type'] = BYTES;
    });

    app.post('/v1/hooks/:tid', { bodyLimit: MAX_SIGNAL_BYTES, schema }, async (request, reply) => {
      if (drain.begun.aborted) {
        return reply.code(503).header('retry-after', 5).send({ detail: 'Beckon is stopping. Send the signal again.' });
      }
      drain.hold(reply.raw);
      const { headers } = request.raw;
      const body = (request.body as Buffer | undefined) ?? NO_BODY;
      const triggerId = request.params.tid;
      let trigger = await triggerOf(triggerId);
      let signedWith = trigger && signingSecret(trigger, body, headers);
      if (!signedWith) {
        // Another node may have made a new secret a moment ago.
        const known = trigger;
        trigger = await triggerOf(triggerId, true);
        if (!trigger) throw noSuchTrigger();
        if (trigger.secret !== known?.secret) signedWith = signingSecret(trigger, body, headers);
        if (!signedWith) return reply.code(401).send({ detail: wrongSignature(trigger) });
      }

      const { runId: run_id, waits } = await intake({ triggerId, body, signed: { secret: signedWith, headers } });
      reply.header('x-run-id', run_id);
      if (!waits) return reply.code(202).send({ status: 'accepted' });
      const run = await awaitRun(run_id, reply.raw);
      if (run?.stage !== 'done') return reply.code(502).send({ run_id, status: 'failed' });
      return reply.code(200).send({ run_id, status: 'done', answer: run.answer ?? '' });
    });
  });
}
