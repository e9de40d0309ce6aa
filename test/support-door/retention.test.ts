import { afterAll, beforeAll, expect, test } from 'vitest';
import { daysAgo } from '../../src/queue/keep-pruned.ts';
import { openShop } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await openShop();
});
afterAll(() => shop.close());

/** Any change of a setting has the old rows looked at again. */
async function set(text_settings) {
  expect((await shop.beckon.api('PUT', '/api/settings', { text_settings })).status).toBe(200);
}

test('by default only old chats with the bot go, and one that is with a person never does', async () => {
  const bot = await shop.bot();
  async function aged(days, ...steps) {
    const visitor = await shop.visit(bot);
    for (const step of steps) await (step === 'say' ? visitor.say('Hello') : visitor.operate(step));
    const at = daysAgo(days);
    await shop.rows('UPDATE visitor_sessions SET created_at = ?, updated_at = ? WHERE id = ?', at, at, visitor.id);
    return visitor.id;
  }
  const open = await aged(4000, 'say', 'takeover');
  const handled = await aged(4000, 'say', 'takeover', 'resolve');
  const recent = await aged(364, 'say');
  const fresh = await aged(6);
  await aged(366, 'say');
  await aged(8);
  const kept = async () => (await shop.get(`/sessions?bot_id=${bot.id}`)).items.map((row) => row.session_id).reverse();

  await set({ RUN_RETENTION_DAYS: '29' });
  await expect.poll(kept).toEqual([open, handled, recent, fresh]);
  await set({ CONVERSATION_RETENTION_DAYS: '30', HANDOVER_RETENTION_DAYS: '3650' });
  await expect.poll(kept).toEqual([open, fresh]);
  expect(await shop.rows('SELECT DISTINCT session_id FROM visitor_messages')).toEqual([{ session_id: open }]);
});

test('finished deliveries go, and those still to be sent stay', async () => {
  const bot = await shop.bot();
  const [done, stuck] = [await shop.visit(bot), await shop.visit(bot)];
  shop.receiver.answer = ({ body }) => (body.session_id === stuck.id ? 'hang' : 200);
  await stuck.escalate();
  await done.escalate();
  await shop.rows('UPDATE deliveries SET created_at = ?', daysAgo(20));
  await done.operate('resolve');
  await expect.poll(done.deliveries).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);
  await set({ DELIVERY_RETENTION_DAYS: '10' });
  await expect.poll(done.deliveries).toMatchObject([{ event: 'resolved' }]);
  expect(await stuck.deliveries()).toHaveLength(1);
});

test('a notification goes only once it has been read', async () => {
  const bot = await shop.bot({ name: 'Hats' });
  for (const _ of [1, 2]) await (await shop.visit(bot)).escalate();
  const [read, unread] = await shop.notifications(/Hats/);
  await shop.owner('POST', `/notifications/${read.id}/read`);
  await shop.rows('UPDATE notifications SET created_at = ?', daysAgo(60));
  await shop.rows('UPDATE visitor_uses SET at = at - 60000');
  await set({ NOTIFICATION_RETENTION_DAYS: '50' });
  await expect.poll(() => shop.notifications(/Hats/)).toMatchObject([{ id: unread.id }]);
  await expect.poll(() => shop.rows('SELECT at FROM visitor_uses')).toEqual([]);
});
