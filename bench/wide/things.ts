import type { Site } from './open-site.ts';
import { CUES } from './start-mind.ts';
import { until } from './until.ts';

/** The id of one thing of each kind, by the part of a path that comes before it. */
export type Ids = Record<string, string>;

export const TRIGGER_SECRET = 'whsec_wide-benchmark';
export const BOTS = '/v1/dashboard/bots';

let serial = Date.now();

/** For each kind of thing that a POST makes: where, and from what. */
export const recipes = (ids: Ids, mind: string): Record<string, [path: string, body: () => object]> => ({
  bots: [
    BOTS,
    () => ({
      name: 'Shop',
      public_chat: true,
      messages_per_minute: 1000,
      sessions_per_minute: 1000,
      handoff_webhook_url: `${mind}/events`,
    }),
  ],
  chats: ['/api/sessions?live=false', () => ({})],
  facts: ['/api/facts', () => ({ fact: `My locker has the number ${serial++}.` })],
  keys: ['/v1/dashboard/keys', () => ({ name: 'Ann', role: 'operator' })],
  reminders: [
    '/v1/dashboard/reminders',
    () => ({ text: 'Water the plants.', schedule: { at: '2099-01-01T09:00:00Z' } }),
  ],
  triggers: [
    `${BOTS}/${ids.bots}/triggers`,
    () => ({ name: 'Orders', task: 'Note the order.', secret: TRIGGER_SECRET }),
  ],
  actions: [
    `${BOTS}/${ids.bots}/actions`,
    () => ({ name: `find_${serial++}`, description: 'Finds an order.', url: `${mind}/orders` }),
  ],
  knowledge: [
    `${BOTS}/${ids.bots}/knowledge`,
    () => ({
      title: 'Returns and delivery',
      text: 'You can return an unused item within 30 days, and we refund it within a week. Delivery takes two working days, and is free from 50 euros.',
    }),
  ],
});

/** Makes a new thing of a kind, through the API, and resolves to the ids that name it. */
export async function makeThing(site: Site, mind: string, ids: Ids, kind: string): Promise<Ids> {
  const bot = `${BOTS}/${ids.bots}`;
  const firstOf = (path: string, fits = (_item: Ids): boolean => true): Promise<Ids> =>
    until(path, async () => (await site.call(`GET ${path}`)).items.find(fits));

  async function runUntil(status: string, body: string): Promise<Ids> {
    const { run_id: runs } = await site.call(`POST ${bot}/triggers/${ids.triggers}/test`, { body: { body } });
    await until(`a run to be ${status}`, async () => (await site.call(`GET ${bot}/runs/${runs}`)).status === status);
    return { runs };
  }

  const made: Record<string, () => Promise<Ids>> = {
    async 'failed run'() {
      // A success first, so that the trigger never pauses.
      await runUntil('done', '{}');
      return runUntil('failed', CUES.fail);
    },
    runs: () => runUntil('done', '{"order": 4417}'),
    async approvals() {
      const { runs = '' } = await runUntil('waiting', `${CUES.askApproval} ${serial++}`);
      const { id = '' } = await firstOf('/v1/dashboard/approvals', ({ run_id }) => run_id === runs);
      return { runs, approvals: id };
    },
    async sessions() {
      const { session_id: sessions, token } = await site.call(`POST /v1/bots/${ids.bots}/sessions`);
      const headers = { authorization: `Bearer ${token}` };
      await site.call(`POST /v1/sessions/${sessions}/messages`, { body: { text: 'Hello' }, headers });
      return { sessions, token };
    },
    async 'waiting visitor'() {
      const { sessions = '', token = '' } = await makeThing(site, mind, ids, 'sessions');
      await site.call(`POST /v1/sessions/${sessions}/escalate`, { headers: { authorization: `Bearer ${token}` } });
      return { sessions, token };
    },
    async deliveries() {
      const { sessions } = await makeThing(site, mind, ids, 'waiting visitor');
      const { id = '' } = await firstOf(`${bot}/deliveries?status=failed&session_id=${sessions}`);
      return { deliveries: id };
    },
    notifications: async () => ({ notifications: (await firstOf('/v1/dashboard/notifications')).id ?? '' }),
  };
  const recipe = recipes(ids, mind)[kind];
  if (!recipe) return (made[kind] as () => Promise<Ids>)();
  const { id, session_id } = await site.call(`POST ${recipe[0]}`, { body: recipe[1]() });
  return { [kind]: id ?? session_id };
}

/** One of everything, which is all that the empty home holds. */
export async function furnish(site: Site, mind: string): Promise<Ids> {
  const ids: Ids = {};
  for (const kind of [...Object.keys(recipes(ids, mind)), 'sessions', 'deliveries', 'runs', 'notifications']) {
    Object.assign(ids, await makeThing(site, mind, ids, kind));
  }
  await site.call(`POST /api/sessions/${ids.chats}/messages`, { body: { text: 'Let us talk about the garden.' } });
  // Nothing is left for her to announce, since that sound would be taken for a reply.
  const { items: waiting } = await site.call('GET /v1/dashboard/sessions?status=escalated');
  await site.call(`POST /v1/dashboard/sessions/${waiting[0].session_id}/resolve`);
  const pending = `GET ${BOTS}/${ids.bots}/deliveries?status=pending`;
  await until('deliveries to end', async () => (await site.call(pending)).items.length === 0);
  await site.call('POST /v1/dashboard/notifications/read');
  return ids;
}
