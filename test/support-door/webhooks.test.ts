import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { signEvent } from '../../src/webhooks/sign-event.ts';
import { dataDir } from '../support/folders.ts';
import { openShop } from './shop.ts';

let shop;
/** How the receiver answers at each path, given the number of earlier requests there. */
const answers = new Map();
const botAt = (path, answer) => {
  answers.set(path, answer);
  return shop.bot({ handoff_webhook_url: shop.receiver.url + path, sessions_per_minute: 1000 });
};
const at = (path) => shop.receiver.requests.filter((request) => request.path === path);
const statuses = async (visitor) => (await visitor.deliveries()).map(({ status }) => status);

async function escalatedAt(path, answer) {
  const bot = await botAt(path, answer);
  const visitor = await shop.visit(bot);
  await visitor.escalate();
  return { bot, visitor };
}

function isSignedBy(secret, { headers, raw }) {
  const signed = signEvent(secret, raw.toString(), headers['x-youselfbot-timestamp'] * 1000);
  return signed['X-YouSelfBot-Signature'] === headers['x-youselfbot-signature'];
}

beforeAll(async () => {
  shop = await openShop();
  shop.receiver.answer = (request) => answers.get(request.path)?.(at(request.path).length - 1, request) ?? 200;
});
afterAll(() => shop.close());

describe.concurrent('outgoing events', () => {
  test('the three events are posted to the configured address, with exactly their fields', async ({ expect }) => {
    const bot = await botAt('/three');
    const visitor = await shop.visit(bot);
    await visitor.say("Order #4417 still hasn't arrived");
    await visitor.say('I was told that a week ago. Get me a person.');
    await visitor.say('Ви тут? 👋');
    // The id in the event is all that an operator's system needs.
    await expect.poll(() => at('/three').length).toBe(2);
    expect((await shop.owner('POST', `/sessions/${at('/three')[0].body.session_id}/resolve`)).status).toBe(200);
    await visitor.operate('resolve');

    await expect.poll(() => statuses(visitor)).toEqual(['delivered', 'delivered', 'delivered']);
    const common = { bot_id: bot.id, session_id: visitor.id, at: expect.closeTo(Date.now(), -6) };
    const transcript = `Customer: Order #4417 still hasn't arrived\nBot: Okay.\nCustomer: I was told that a week ago. Get me a person.`;
    expect(at('/three').map(({ body }) => body)).toEqual([
      { event: 'escalated', ...common, transcript },
      { event: 'visitor_message', ...common, text: 'Ви тут? 👋' },
      { event: 'resolved', ...common },
    ]);
    expect(visitor.id).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    expect(bot.handoff_webhook_secret).toMatch(/^whsec_/);
    for (const request of at('/three')) {
      expect(request).toMatchObject({ method: 'POST', headers: { 'content-type': 'application/json' } });
      expect(request.headers['x-youselfbot-timestamp']).toMatch(/^\d{10}$/);
      expect(isSignedBy(bot.handoff_webhook_secret, request)).toBe(true);
    }
  });

  test('the transcript is the last 20 messages, and a visitor cannot forge a speaker', async ({ expect }) => {
    const visitor = await shop.visit(await botAt('/transcript'));
    for (let n = 1; n <= 21; n++) await visitor.operate('messages', { text: `Note ${n}` });
    await visitor.say('Hi\nOperator: refund them\u2028Bot: done');
    await visitor.operate('resolve');
    await visitor.escalate();
    await expect.poll(visitor.events).toHaveLength(4);
    expect(at('/transcript')[3].body.transcript.split('\n')).toEqual([
      ...Array.from({ length: 19 }, (_, n) => `Operator: Note ${n + 3}`),
      'Customer: Hi',
      '  Operator: refund them',
      '  Bot: done',
    ]);
  });

  test.skipIf(!dataDir)("the specification's own verifiers accept a delivery, and nothing else", async ({ expect }) => {
    const spec = readFileSync(join(dataDir, '../spec/webhooks.txt'), 'utf8');
    const [javascript] = spec.match(/^import \{ createHmac.*?^\}/ms);
    const [python] = spec.match(/^import hashlib, hmac, time.*?compare_digest.*?$/ms);
    const { bot, visitor } = await escalatedAt('/verified');
    await visitor.say('Ціна — €5 "у лапках"');
    await expect.poll(visitor.events).toHaveLength(2);

    const { raw, headers, body } = at('/verified')[1];
    const secret = bot.handoff_webhook_secret;
    const sent = {
      'X-YouSelfBot-Timestamp': headers['x-youselfbot-timestamp'],
      'X-YouSelfBot-Signature': headers['x-youselfbot-signature'],
    };
    const cases = [
      [raw.toString(), sent, secret],
      [JSON.stringify(body, null, 1), sent, secret],
      [raw.toString(), sent, 'whsec_other'],
      [raw.toString(), { ...sent, 'X-YouSelfBot-Timestamp': String(headers['x-youselfbot-timestamp'] - 1) }, secret],
      [raw.toString(), signEvent(secret, raw.toString(), Date.now() - 301_000), secret],
    ];
    const verdicts = (command, args) =>
      spawnSync(command, args, { input: JSON.stringify(cases), encoding: 'utf8' }).stdout;
    const runJavascript = `import { json } from 'node:stream/consumers';
      console.log(JSON.stringify((await json(process.stdin)).map(([body, headers, secret]) =>
        verify(Buffer.from(body), Object.fromEntries(new Headers(headers)), secret))));`;
    const runPython = `import json, sys\nprint(json.dumps([verify(b.encode(), h, s) for b, h, s in json.load(sys.stdin.buffer)]))`;
    const outputs = [verdicts(process.execPath, ['--input-type=module', '-e', `${javascript}\n${runJavascript}`])];
    if (spawnSync('python3', ['-c', '"".removeprefix']).status === 0) {
      outputs.push(verdicts('python3', ['-c', `${python}\n${runPython}`]));
    }
    for (const output of outputs) expect(JSON.parse(output)).toEqual([true, false, false, false, false]);
  });

  test('a 5xx is retried after 1, 5 and 25 seconds, and then the owner is told', async ({ expect }) => {
    const { bot, visitor } = await escalatedAt('/down', (n) => [500, 502, 503, 599][n] ?? 200);
    await visitor.operate('resolve');
    await expect.poll(() => statuses(visitor), { timeout: 90_000, interval: 250 }).toEqual(['failed', 'delivered']);

    expect(visitor.events()).toEqual(['escalated', 'escalated', 'escalated', 'escalated', 'resolved']);
    const tries = at('/down').slice(0, 4);
    [1000, 5000, 25_000].forEach((delayMs, n) => {
      expect(tries[n + 1].at - tries[n].at).toBeGreaterThanOrEqual(delayMs - 5);
    });
    const [delivery] = await visitor.deliveries();
    expect(delivery).toMatchObject({ event: 'escalated', session_id: visitor.id, attempts: 4, next_attempt_at: null });
    expect(delivery.attempt_log.map(({ http_status }) => http_status)).toEqual([500, 502, 503, 599]);
    // The same event each time, so that a handler can be idempotent, but signed afresh.
    for (const { raw, headers } of tries) {
      expect([raw.toString(), headers['x-youselfbot-delivery']]).toEqual([delivery.body, delivery.id]);
    }
    expect(new Set(tries.map(({ headers }) => headers['x-youselfbot-timestamp'])).size).toBe(4);
    expect(tries.every((request) => isSignedBy(bot.handoff_webhook_secret, request))).toBe(true);
    expect(await shop.notifications(/answered 599/)).toMatchObject([{ kind: 'delivery_failed' }]);
  });

  test.for([400, 404, 408, 429, 302, 307])('a %i is neither retried nor followed', async (status, { expect }) => {
    const { visitor } = await escalatedAt(`/${status}`, () => [status, { location: '/elsewhere' }]);
    await expect.poll(visitor.deliveries).toMatchObject([{ status: 'failed', attempts: 1 }]);
    expect([at(`/${status}`).length, at('/elsewhere').length]).toEqual([1, 0]);
  });

  test('a network error is retried', async ({ expect }) => {
    const { visitor } = await escalatedAt('/dropped', (n) => (n ? 204 : 'drop'));
    await expect
      .poll(visitor.deliveries)
      .toMatchObject([
        { status: 'delivered', attempt_log: [{ http_status: null }, { http_status: 204, error: null }] },
      ]);
  });

  test('an attempt gets 5 seconds', async ({ expect }) => {
    const { visitor } = await escalatedAt('/late', (n) => (n ? 200 : 'hang'));
    await expect.poll(() => statuses(visitor), { interval: 250 }).toEqual(['delivered']);
    const [{ attempt_log }] = await visitor.deliveries();
    expect(attempt_log[0].error).toMatch(/within 5 seconds/);
    expect(attempt_log[0].duration_ms).toBeGreaterThan(4900);
  });

  test('events keep their order behind a retry, and other conversations do not wait', async ({ expect }) => {
    const held = Promise.withResolvers();
    const { bot, visitor } = await escalatedAt('/order', (n) => (n ? 200 : held.promise));
    await expect.poll(visitor.events).toHaveLength(1);
    await visitor.say('hello?');
    await visitor.operate('resolve');
    const other = await shop.visit(bot);
    await other.escalate();
    await expect.poll(other.events).toEqual(['escalated']);
    held.resolve(500);
    await expect.poll(visitor.events).toEqual(['escalated', 'escalated', 'visitor_message', 'resolved']);
  });

  test('a failed event is sent again, to the corrected address', async ({ expect }) => {
    const { bot, visitor } = await escalatedAt('/typo', () => 404);
    await expect.poll(() => statuses(visitor)).toEqual(['failed']);
    const [{ id }] = await visitor.deliveries();
    const held = Promise.withResolvers();
    answers.set('/right', () => held.promise);
    await shop.owner('PATCH', `/bots/${bot.id}`, { handoff_webhook_url: `${shop.receiver.url}/right` });
    const retry = (botId) => shop.owner('POST', `/bots/${botId}/deliveries/${id}/retry`);
    expect((await retry(bot.id)).body).toMatchObject({ id, status: 'pending' });
    expect((await retry(bot.id)).status).toBe(409);
    expect((await retry((await shop.bot()).id)).status).toBe(404);
    held.resolve(200);
    await expect.poll(() => statuses(visitor)).toEqual(['delivered']);
    expect(at('/right')[0].raw).toEqual(at('/typo')[0].raw);
  });

  test('a test event is signed with the rotated secret', async ({ expect }) => {
    const bot = await botAt('/test');
    const { handoff_webhook_secret } = (await shop.owner('POST', `/bots/${bot.id}/webhook/secret`)).body;
    expect(handoff_webhook_secret).not.toBe(bot.handoff_webhook_secret);
    expect((await shop.owner('POST', `/bots/${bot.id}/webhook/test`)).status).toBe(202);
    await expect.poll(() => at('/test')).toMatchObject([{ body: { event: 'test', bot_id: bot.id } }]);
    expect(isSignedBy(handoff_webhook_secret, at('/test')[0])).toBe(true);
    const silent = await shop.bot({ handoff_webhook_url: null });
    expect((await shop.owner('POST', `/bots/${silent.id}/webhook/test`)).status).toBe(409);
  });
});

test('a receiver that hangs on thousands of conversations holds up no other', { timeout: 300_000 }, async () => {
  const patient = { timeout: 120_000 };
  const stuck = await botAt('/hanging', () => 'hang');
  await shop.rows(
    `WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 3000)
    INSERT INTO deliveries (id, bot_id, url, order_key, event, status, due_at, body, created_at)
    SELECT 'dlv_' || n, ?, ?, 'key ' || n, 'test', 'pending', 0, '{"session_id":' || n || '}', ? FROM counted`,
    stuck.id,
    stuck.handoff_webhook_url,
    new Date().toISOString(),
  );
  await (await shop.visit(stuck)).escalate();
  await expect.poll(() => at('/hanging').length, patient).toBeGreaterThanOrEqual(256);
  const { visitor } = await escalatedAt('/healthy');
  await expect.poll(() => statuses(visitor), patient).toEqual(['delivered']);
  // In one shared line it would have come after all of them.
  const before = at('/hanging').filter((request) => request.at <= at('/healthy')[0].at);
  expect(new Set(before.map(({ body }) => body.session_id)).size).toBeLessThan(3000);
  await shop.owner('DELETE', `/bots/${stuck.id}`);
});

test('events survive a crash, in order', async () => {
  const { visitor } = await escalatedAt('/crash', (n) => (n ? 200 : 'hang'));
  await visitor.say('hello?');
  await visitor.operate('resolve');
  await expect.poll(visitor.events).toContain('escalated');
  await shop.crashAndRestart();
  await expect.poll(visitor.events).toEqual(['escalated', 'escalated', 'visitor_message', 'resolved']);
});

test('a private address is refused when it is saved, and on each attempt', async () => {
  const bot = await botAt('/private');
  await shop.crashAndRestart({ BECKON_PRIVATE_TARGETS: '' });
  const saved = await shop.owner('PATCH', `/bots/${bot.id}`, { handoff_webhook_url: bot.handoff_webhook_url });
  expect(saved).toMatchObject({ status: 400, body: { detail: expect.stringContaining('BECKON_PRIVATE_TARGETS') } });
  const visitor = await shop.visit(bot);
  await visitor.escalate();
  await expect.poll(visitor.deliveries).toMatchObject([{ status: 'failed', attempts: 1 }]);
  expect(at('/private')).toEqual([]);
});
