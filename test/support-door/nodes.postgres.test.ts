import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { hasMailServer, mailServer } from '../support/mail-server.ts';
import { apiAt, startBeckon } from '../support/start-beckon.ts';
import { hurryJobs } from '../support/stored.ts';
import { listen, openShop } from './shop.ts';

// The owner node has no provider, so whatever the bot says is written on the public one.
let shop;
let other;
let bot;
beforeAll(async () => {
  shop = await openShop({ BECKON_CUSTOM_MODEL: '' });
  other = await startNode();
  bot = await shop.bot();
});
beforeEach(async () => {
  await expect.poll(shop.beckon.output).toContain('This node lacks');
  shop.model.requests.length = 0;
  shop.model.script = () => 'Okay.';
});
afterAll(async () => {
  await other?.close();
  await shop.close();
});

const startNode = (env = {}) =>
  startBeckon({ publicOnly: true, beside: shop.beckon, env: { ...shop.env, BECKON_CUSTOM_MODEL: 'scripted', ...env } });

/** One visitor, as seen on the owner node and on the other. */
async function visit(of = bot) {
  const here = await shop.visit(of);
  return [here, shop.visitorAt(other, here)];
}
const draftOf = ({ events }) =>
  events.reduce((text, event) => ({ token: text + event.text, draft: event.text })[event.type] ?? text, '');

test("a stream gets the bot's words from another node, also when it comes late", async () => {
  const [here] = await visit();
  const stream = await here.listen();
  const opening = ['ha ', 'ha ', 'ha ', '"😀\n'.repeat(3000), 'so'];
  const held = Promise.withResolvers();
  shop.model.script = () => [...opening, held.promise, ' there.'];
  const answer = here.say('Hello');
  await expect.poll(() => draftOf(stream)).toBe(opening.join(''));
  const latecomer = await here.listen();
  await expect.poll(() => draftOf(latecomer)).toBe(opening.join(''));
  held.resolve();
  expect((await answer).answer).toBe(`${opening.join('')} there.`);
  for (const { ids } of [stream, latecomer]) await expect.poll(() => ids).toEqual([1, 2]);
});

test("a takeover drops the reply that another node is writing, and the operator's reaches a stream there", async () => {
  const [here, there] = await visit();
  const stream = await there.listen();
  shop.model.script = () => ['One ', new Promise(() => {})];
  const answer = there.say('Hello');
  await expect.poll(() => draftOf(stream)).toMatch('One');
  await here.operate('messages', { text: 'Ann here.' });
  expect(await answer).toMatchObject({ status: 'escalated', answer: null });
  await expect.poll(() => shop.model.requests[0].dropped).toBe(true);
  await expect
    .poll(() => stream.of('message').map(({ text }) => text))
    .toEqual(['Hello', 'escalated', 'joined', 'Ann here.']);
});

test('rate limits and the budget count the calls on all nodes', async () => {
  const strict = await shop.bot({ sessions_per_minute: 4, messages_per_minute: 3, daily_token_budget: 100 });
  const visitors = await visit(strict);
  const passed = async (call) =>
    (await Promise.all([0, 1, 0, 1, 0, 1, 0, 1].map(call))).filter(({ status }) => status !== 429).length;
  const nodes = [shop.beckon, other];
  expect(await passed((at) => apiAt(nodes[at].publicUrl)('POST', `/v1/bots/${strict.id}/sessions`))).toBe(3);

  expect((await visitors[0].say('One')).status).toBe('bot');
  expect(await passed((at) => visitors[at].call('POST', '/messages', { text: 'More' }))).toBe(2);
  expect((await shop.get(`/sessions/${visitors[0].id}`)).reason).toBe('budget_spent');
});

test('events keep their order when messages come through both nodes', async () => {
  const visitors = await visit();
  let refusals = 1;
  shop.receiver.answer = ({ body }) => (body.session_id === visitors[0].id && refusals-- > 0 ? 500 : 200);
  await visitors[1].escalate();
  await Promise.all(Array.from({ length: 12 }, (_, n) => visitors[n % 2].say(`m${n}`)));
  await visitors[0].operate('resolve');
  await expect.poll(visitors[0].events).toContain('resolved');
  const stored = (await visitors[0].lines()).filter((line) => line.startsWith('visitor'));
  const heard = shop.receiver
    .about(visitors[0].id)
    .map(({ body }) => (body.text ? `visitor: ${body.text}` : body.event));
  expect([...new Set(heard)]).toEqual(['escalated', ...stored, 'resolved']);
  expect(stored).toHaveLength(12);
});

test('an operator is present on every node, and sees what happens on them', async () => {
  const [, there] = await visit();
  const stream = await there.listen();
  const present = () => stream.of('status').at(-1)?.operator_present;
  await expect.poll(present).toBe(false);
  const inbox = await listen(`${shop.beckon.url}/v1/dashboard/sessions/events`);
  await expect.poll(present).toBe(true);
  await there.escalate();
  await expect.poll(() => inbox.of('session').at(-1)).toMatchObject({ session_id: there.id, status: 'escalated' });
  inbox.close();
  await expect.poll(present).toBe(false);
});

test('a notification from another node reaches the orb once', async () => {
  const orb = await connect(shop.beckon, { streaming: true });
  await orb.next('session');
  const names = ['Hats', 'Caps', 'Boots'];
  const shown = () => orb.all('notification').flatMap(({ text }) => names.filter((name) => text.includes(name)));
  for (const name of names) {
    await (await visit(await shop.bot({ name })))[1].escalate();
    await expect.poll(shown).toContain(name);
  }
  expect(shown()).toEqual(names);
});

test.skipIf(!hasMailServer)('mail goes out once, from the nodes that have it', async () => {
  const mail = await mailServer();
  const mailers = await Promise.all([startNode(mail.env), startNode(mail.env)]);
  onTestFinished(() => Promise.all(mailers.map((node) => node.close())));
  const visitors = await visit(await shop.bot({ name: 'Tents' }));
  for (const { call } of visitors)
    await expect.poll(async () => (await call('GET', '/messages')).body.can_email).toBe(true);

  await visitors[1].escalate();
  await visitors[1].call('POST', '/email', { email: 'ann@example.test' });
  await visitors[0].operate('messages', { text: 'It ships today.' });
  await shop.rows('UPDATE visitor_messages SET at = ?', new Date(Date.now() - 180_000).toISOString());
  await shop.rows('UPDATE notifications SET mailed = 1 WHERE mailed > 0');
  const aboutTents = async () => (await mail.sent()).filter(({ text }) => /At Tents|ships today/.test(text));
  await expect
    .poll(async () => {
      for (const queue of ['visitor-mail', 'notifications-mailed']) await hurryJobs(shop.beckon, queue);
      return shop.rows(
        'SELECT id FROM notifications WHERE mailed = 0 UNION SELECT id FROM visitor_sessions WHERE email IS NOT NULL AND mailed_seq = 0',
      );
    })
    .toEqual([]);
  await expect
    .poll(async () => (await aboutTents()).map(({ to }) => to).sort())
    .toEqual(['ann@example.test', mail.owner]);
});
