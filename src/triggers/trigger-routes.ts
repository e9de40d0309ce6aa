import { botParams } from '../protocol/bots.ts';
import { revealedSecret } from '../protocol/frames.ts';
import { deleted, page, pageQuery } from '../protocol/page.ts';
import {
  createdTrigger,
  MAX_SIGNAL_BYTES,
  newTrigger,
  triggerParams as params,
  secretChange,
  testSignal,
  testSignalSent,
  trigger,
  triggerChange,
} from '../protocol/triggers.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Intake } from './signals/intake.ts';
import type { Triggers } from './triggers.ts';

const ALL = '/bots/:id/triggers';
const ONE = `${ALL}/:tid`;

export function triggerRoutes(app: Listener, triggers: Triggers, intake: Intake): void {
  app.get('/triggers', { schema: { querystring: pageQuery, response: { 200: page(trigger) } } }, ({ query }) =>
    triggers.list(undefined, query),
  );

  app.get(ALL, { schema: { params: botParams, querystring: pageQuery, response: { 200: page(trigger) } } }, (request) =>
    triggers.list(request.params.id, request.query),
  );

  app.post(
    ALL,
    { schema: { params: botParams, body: newTrigger, response: { 201: createdTrigger } } },
    async (request, reply) => {
      const made = await triggers.create(request.params.id, request.body);
      return reply.code(201).send({ ...made.trigger, ...made.shown });
    },
  );

  app.get(ONE, { schema: { params, response: { 200: trigger } } }, ({ params: { id, tid } }) => triggers.get(id, tid));

  app.patch(ONE, { schema: { params, body: triggerChange, response: { 200: trigger } } }, (request) =>
    triggers.update(request.params.id, request.params.tid, request.body),
  );

  app.delete(ONE, { schema: { params, response: { 200: deleted } } }, async ({ params: { id, tid } }) => {
    await triggers.delete(id, tid);
    return { deleted: true as const, id: tid };
  });

  app.post(
    `${ONE}/secret`,
    { schema: { params, body: secretChange.nullish(), response: { 200: revealedSecret } } },
    (request) => triggers.rotate(request.params.id, request.params.tid, request.body ?? {}),
  );

  app.post(
    `${ONE}/secret/reveal`,
    { schema: { params, response: { 200: revealedSecret } } },
    async ({ params: { id, tid } }) => {
      const [shown] = await triggers.reveal(id, 'id', (await triggers.get(id, tid)).id);
      if (!shown) throw new HttpError(410, 'This secret has been shown already. Make a new one if it is lost.');
      return shown;
    },
  );

  app.post(
    `${ONE}/test`,
    { schema: { params, body: testSignal.nullish(), response: { 202: testSignalSent } } },
    async (request, reply) => {
      const { id } = await triggers.get(request.params.id, request.params.tid);
      const body = Buffer.from(request.body?.body ?? '{"test":true}');
      if (body.length > MAX_SIGNAL_BYTES) throw new HttpError(413, 'A signal holds at most 256 KiB.');
      return reply.code(202).send({ run_id: (await intake({ triggerId: id, body })).runId });
    },
  );
}
