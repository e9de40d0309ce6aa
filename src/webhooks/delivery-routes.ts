import type { Core } from '../core.ts';
import { newId, newSecret } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import { type Bot, botParams } from '../protocol/bots.ts';
import { type Delivery, delivery, deliveryParams, deliveryQuery, webhookSecret } from '../protocol/deliveries.ts';
import { page } from '../protocol/page.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { DeliveryLine, DeliveryRow } from './delivery-line.ts';

/** The response schema leaves out the columns that are not part of a delivery. */
const toDelivery = (row: DeliveryRow): Delivery => ({
  ...row,
  attempt_log: JSON.parse(row.attempt_log),
  next_attempt_at: row.due_at === null ? null : new Date(row.due_at).toISOString(),
});

function addressOf({ handoff_webhook_url }: Bot): string {
  if (handoff_webhook_url) return handoff_webhook_url;
  throw new HttpError(409, 'This bot has no webhook address. Set its handoff_webhook_url first.');
}

export function deliveryRoutes(
  app: Listener,
  { db, commit, bots }: Pick<Core, 'db' | 'commit' | 'bots'>,
  line: DeliveryLine,
): void {
  const logOf = (botId: string) => db.selectFrom('deliveries').selectAll().where('bot_id', '=', botId);
  const rowOf = ({ id, did }: { id: string; did: string }): Promise<DeliveryRow> =>
    logOf(id)
      .where('id', '=', did)
      .executeTakeFirstOrThrow(() => new HttpError(404, 'This bot has no delivery with this id.'));
  const one = { schema: { params: deliveryParams, response: { 200: delivery } } };

  app.get(
    '/bots/:id/deliveries',
    { schema: { params: botParams, querystring: deliveryQuery, response: { 200: page(delivery) } } },
    async ({ params, query }) => {
      let log = logOf((await bots.get(params.id)).id);
      if (query.status) log = log.where('status', '=', query.status);
      if (query.session_id) log = log.where('session_id', '=', query.session_id);
      return pageOf(log, query, toDelivery);
    },
  );

  app.get('/bots/:id/deliveries/:did', one, async ({ params }) => toDelivery(await rowOf(params)));

  app.post('/bots/:id/deliveries/:did/retry', one, async ({ params }) => {
    const row = await rowOf(params);
    // The usual reason to send an event again is that the address has been put right.
    const url = row.session_id || row.event === 'test' ? addressOf(await bots.get(params.id)) : row.url;
    if (await commit((trx) => line.redeliver(trx, row, url))) return toDelivery(await rowOf(params));
    throw new HttpError(409, 'This event is still being delivered. Wait until it is delivered or has failed.');
  });

  app.post(
    '/bots/:id/webhook/test',
    { schema: { params: botParams, response: { 202: delivery } } },
    async ({ params: { id } }, reply) => {
      const url = addressOf(await bots.get(id));
      const body = { event: 'test', bot_id: id, at: Date.now() };
      const did = await commit((trx) => line.add(trx, { botId: id, url, orderKey: newId('test'), body }));
      return reply.code(202).send(toDelivery(await rowOf({ id, did })));
    },
  );

  app.post(
    '/bots/:id/webhook/secret',
    { schema: { params: botParams, response: { 200: webhookSecret } } },
    ({ params }) => bots.update(params.id, { handoff_webhook_secret: newSecret('whsec') }),
  );
}
