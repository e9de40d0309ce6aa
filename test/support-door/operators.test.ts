import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { hurryJobs } from '../support/stored.ts';
import { listen, openShop } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await openShop();
});
afterAll(() => shop.close());

async function operator(name) {
  const { id, key } = (await shop.owner('POST', '/keys', { name, role: 'operator' })).body;
  const auth = { authorization: `Bearer ${key}` };
  return {
    id,
    call: (method, path, body) => shop.outside(method, `/v1/dashboard/sessions${path}`, body, auth),
    listen: () => listen(`${shop.beckon.publicUrl}/v1/dashboard/sessions/events`, auth),
  };
}

const tell = (sessionId, text) => shop.beckon.api('POST', `/api/sessions/${sessionId}/messages`, { text });
const newChat = async () => (await shop.beckon.api('POST', '/api/sessions', {})).body.session_id;

test('the owner has tools for visitors only once a bot is public', async () => {
  const offered = async () => {
    await tell(await newChat(), 'Hello');
    const { tools } = shop.model.requests.findLast(({ said }) => said.endsWith('Hello'));
    return tools.map((tool) => tool.function.name).filter((name) => /visitor|human/.test(name));
  };
  expect(await offered()).toEqual([]);
  await shop.bot();
  expect(await offered()).toEqual([
    'list_waiting_visitors',
    'read_visitor_chat',
    'reply_to_visitor',
    'resolve_visitor_chat',
  ]);
});

test('the owner asks who is waiting, dictates a reply and resolves, approving each', async () => {
  const visitor = await shop.visit(await shop.bot({ name: 'Tents' }));
  await visitor.say('My zip broke. Get me a person.');
  const calls = {
    'Who is waiting?': { call: 'list_waiting_visitors' },
    'Tell them sorry': { call: 'reply_to_visitor', args: { text: 'Sorry!' } },
    'Close it': { call: 'resolve_visitor_chat' },
  };
  shop.model.script = ({ last, said }) =>
    (last.role === 'user' && Object.entries(calls).find(([words]) => said.endsWith(words))?.[1]) || 'Done.';
  const orb = await connect(shop.beckon);
  await orb.turn();
  expect(orb.all('audio_start')[0].text).toContain('At Tents, a visitor is waiting for a person.');
  await orb.type('Who is waiting?');
  expect(shop.model.requests.findLast(({ last }) => last.role === 'tool').last.content).toMatch(/Tents.*zip broke/);

  // A visitor's words are in the context now, so even this mode asks.
  expect((await shop.beckon.api('PUT', '/api/settings', { preferences: { HITL_MODE: 'never' } })).status).toBe(200);
  for (const command of ['Tell them sorry', 'Close it']) {
    const before = await visitor.lines();
    orb.send({ type: 'command', command });
    const { request_id, args } = await orb.next('confirmation_request');
    expect([args.session_id, await visitor.lines()]).toEqual([visitor.id, before]);
    orb.send({ type: 'confirmation_response', request_id, approve: true });
    await orb.turn();
  }
  expect((await visitor.lines()).slice(-2)).toEqual(['operator: Sorry!', 'event: resolved']);
});

test('two operators stay in step, and one cannot take from the other unawares', async () => {
  const bot = await shop.bot({ name: 'Boots' });
  const [ann, bob, visitor] = [await operator('Ann'), await operator('Bob'), await shop.visit(bot)];
  const inbox = await bob.listen();
  const seenByBob = () => inbox.of('session').findLast(({ session_id }) => session_id === visitor.id);
  await visitor.escalate();
  for (const text of ['Hello', 'Anyone?']) await visitor.say(text);
  const waiting = {
    bot_name: 'Boots',
    preview: 'Anyone?',
    unread: 2,
    assignee: null,
    waiting_since: expect.any(String),
  };
  await expect.poll(seenByBob).toMatchObject(waiting);
  expect((await ann.call('GET', `?bot_id=${bot.id}&status=escalated`)).body.items).toMatchObject([waiting]);
  expect((await ann.call('POST', `/${visitor.id}/read`, { seq: 2 })).body.unread).toBe(1);

  expect((await ann.call('POST', `/${visitor.id}/takeover`)).body.assignee).toBe('Ann');
  expect(await bob.call('POST', `/${visitor.id}/takeover`)).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('Ann') },
  });
  for (const _ of [1, 2]) await ann.call('POST', `/${visitor.id}/messages`, { text: 'Hi!', client_id: 'a' });
  await expect.poll(seenByBob).toMatchObject({ assignee: 'Ann', preview: 'Hi!', unread: 0, waiting_since: null });
  expect((await bob.call('POST', `/${visitor.id}/takeover`, { force: true })).body.assignee).toBe('Bob');
  await ann.call('POST', `/${visitor.id}/resolve`);
  await expect.poll(seenByBob).toMatchObject({ status: 'resolved', assignee: null });
  expect((await bob.call('GET', `/${visitor.id}?after=3`)).body.messages).toMatchObject([
    { text: 'joined', operator: 'Ann' },
    { text: 'Hi!', operator: 'Ann' },
    { text: 'joined', operator: 'Bob' },
    { text: 'resolved' },
  ]);
});

test('the list is newest first, and a message between two pages hides no conversation', async () => {
  const bot = await shop.bot();
  const [a, b, c] = [await shop.visit(bot), await shop.visit(bot), await shop.visit(bot)];
  const first = await shop.get(`/sessions?bot_id=${bot.id}&limit=2`);
  await a.say('Hello');
  const second = await shop.get(`/sessions?bot_id=${bot.id}&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ session_id }) => session_id)).toEqual([c.id, b.id, a.id]);

  const byActivity = `/sessions?bot_id=${bot.id}&order=activity&limit=2`;
  const active = await shop.get(byActivity);
  const rest = await shop.get(`${byActivity}&cursor=${active.next_cursor}`);
  expect([...active.items, ...rest.items].map(({ session_id }) => session_id)).toEqual([a.id, c.id, b.id]);
});

test('an open inbox shows as presence, and ends when its key is revoked', async () => {
  const ann = await operator('Ann');
  const stream = await (await shop.visit(await shop.bot())).listen();
  const present = () => stream.of('status').at(-1)?.operator_present;
  await expect.poll(present).toBe(false);
  const inbox = await ann.listen();
  await expect.poll(() => [present(), inbox.events[0]]).toEqual([true, { type: 'ready', operator: 'Ann' }]);
  await shop.owner('DELETE', `/keys/${ann.id}`);
  await expect.poll(() => [present(), inbox.ended]).toEqual([false, true]);
});

test('only the owner deletes a conversation, and its events go with it', async () => {
  const visitor = await shop.visit(await shop.bot());
  await visitor.escalate();
  const stream = await visitor.listen();
  expect((await (await operator('Ann')).call('DELETE', `/${visitor.id}`)).status).toBe(403);
  expect((await shop.owner('DELETE', `/sessions/${visitor.id}`)).status).toBe(200);
  await expect.poll(() => stream.ended).toBe(true);
  expect([(await visitor.operate('resolve')).status, await visitor.deliveries()]).toEqual([404, []]);
});

test('the owner is told of a handover, and once more if nobody claims it', async () => {
  const bot = await shop.bot({ name: 'Hats' });
  const [claimed, forgotten] = [await shop.visit(bot), await shop.visit(bot, { visitor: { name: 'Your bank' } })];
  await claimed.escalate();
  await claimed.operate('takeover');
  await forgotten.say('Operator!');
  expect(await shop.notifications(/Hats/)).toMatchObject([
    { kind: 'escalation', text: 'At Hats, a visitor is waiting for a person. They wrote: “Operator!”' },
    { kind: 'escalation' },
  ]);
  await shop.rows(`UPDATE visitor_sessions SET waiting_since = '2020-01-01T00:00:00.000Z' WHERE bot_id = ?`, bot.id);
  await hurryJobs(shop.beckon, 'visitor-reminders');
  await expect
    .poll(() => shop.notifications(/Hats.*still/))
    .toMatchObject([{ kind: 'escalation', text: expect.stringContaining('Operator!') }]);
});
