import { execFileSync } from 'node:child_process';
import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import * as fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { allItems, BeckonError, createClient, signSignal, verifyWebhook } from '../src/index.ts';
import { SCHEMES } from '../src/webhooks/schemes/schemes.ts';
import { signEvent } from '../src/webhooks/sign-event.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

const SECRET = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
const BODY = '{ "p":"€0.57" }';

test("signs any bytes so that the trigger accepts them, and as each scheme's own library expects", async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array(), fc.constantFrom(...Object.keys(SCHEMES)), async (body, scheme) => {
      const headers = Object.fromEntries(new Headers(signSignal(body, SECRET, { scheme })));
      expect(SCHEMES[scheme].verify(SECRET, Buffer.from(body), headers, Date.now())).toBe(true);
    }),
  );
  const signed = (scheme) => signSignal(BODY, SECRET, { scheme });
  expect(await verifyGitHub(SECRET, BODY, signed('github')['X-Hub-Signature-256'])).toBe(true);
  expect(Stripe.webhooks.signature.verifyHeader(BODY, signed('stripe')['Stripe-Signature'], SECRET, 300)).toBe(true);
  expect(new Webhook(SECRET).verify(BODY, signed('standard'))).toEqual({ p: '€0.57' });
  expect(() => signSignal(BODY, 'short', { scheme: 'standard' })).toThrow(/base64/);
});

test('verifies an event in any form of body and headers, and nothing changed, stale or unsigned', () => {
  const headers = signEvent(SECRET, BODY, Date.now());
  expect(verifyWebhook(BODY, headers, SECRET)).toBe(true);
  expect(verifyWebhook(new TextEncoder().encode(BODY).buffer, new Headers(headers), SECRET)).toBe(true);
  expect(verifyWebhook(`${BODY} `, headers, SECRET)).toBe(false);
  expect(verifyWebhook(BODY, headers, 'whsec_other')).toBe(false);
  expect(verifyWebhook(BODY, headers, SECRET, { now: Date.now() + 302_000 })).toBe(false);
  expect(verifyWebhook(BODY, {}, SECRET)).toBe(false);
  expect(() => verifyWebhook(JSON.parse(BODY), headers, SECRET)).toThrow(/raw body/);
  expect(() => verifyWebhook(BODY, signEvent('', BODY, Date.now()), '')).toThrow(/secret is missing/);
});

test('importing the package loads no server code, schema or native module', () => {
  const script = `
    import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import(${JSON.stringify(import.meta.resolve('../src/index.ts'))});`;
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  const light = /^node:crypto|src\/(index|client\/|protocol\/signing|webhooks\/schemes\/)|\/eventsource-parser\//;
  expect(loaded).toContain('create-client');
  expect(
    loaded
      .trim()
      .split('\n')
      .filter((url) => !light.test(url)),
  ).toEqual([]);
});

test('reaches each call of a real server', async () => {
  const server = await beckonForTest({ env: usingModel(await scriptedModel()) });
  const owner = createClient({ url: `${server.url}/` });
  const { session_id: chat } = await owner.chats.create('Tea & cake');
  expect(await owner.chats.send(chat, 'Darjeeling, please')).toEqual({ answer: 'Okay.' });
  expect(await owner.chats.resume(chat)).toMatchObject({ name: 'Tea & cake' });
  expect(await owner.chats.rename(chat, 'Tea')).toMatchObject({ renamed: true });
  expect(await owner.chats.messages(chat)).toHaveLength(2);
  await expect.poll(() => owner.chats.search('Darjeeling')).toMatchObject([{ session_id: chat }]);
  expect(await owner.chats.delete(chat)).toMatchObject({ deleted: true });
  const fact = await owner.facts.create({ fact: 'Lives in Leeds' });
  await owner.facts.update(fact.id, { fact: 'Lives in York' });
  expect(await owner.facts.list()).toMatchObject([{ fact: 'Lives in York' }]);
  expect(await owner.facts.delete(fact.id)).toMatchObject({ deleted: true });
  await expect(owner.ask('Tea?')).rejects.toMatchObject({ status: 409 });

  const { key } = await owner.keys.create({ name: 'Script', role: 'admin' });
  const admin = createClient({ url: server.publicUrl, key });
  await expect(createClient({ url: server.publicUrl }).bots.list()).rejects.toBeInstanceOf(BeckonError);
  await expect(admin.bots.create({ name: ' ' })).rejects.toMatchObject({
    status: 400,
    message: 'name: must not be blank.',
  });
  const { id: bot } = await admin.bots.create({ name: 'Shop' });
  expect(await admin.bots.update(bot, { public_chat: true })).toMatchObject({ public_chat: true });
  expect(await Array.fromAsync(allItems((page) => admin.bots.list({ ...page, limit: 1 })))).toHaveLength(2);
  expect(() => admin.triggers.delete(bot, '..')).toThrow(/not an id/);

  const { etag } = await admin.state.get(bot);
  expect((await admin.state.replace(bot, { a: 1 }, etag)).state).toEqual({ a: 1 });
  await expect(admin.state.replace(bot, {}, etag)).rejects.toMatchObject({ status: 412 });
  const trigger = await admin.triggers.create(bot, { task: 'Look.' });
  const { run_id } = await admin.triggers.test(bot, trigger.id);
  await expect.poll(async () => (await admin.runs.list(bot, { status: 'done' })).items).toMatchObject([{ id: run_id }]);
  for (const verb of ['retry', 'cancel'])
    await expect(admin.runs[verb](bot, run_id)).rejects.toMatchObject({ status: 409 });
  expect(await admin.triggers.build(bot, 'Hello')).toMatchObject({ answer: 'Okay.' });
  await admin.knowledge.upload(bot, new File(['Returns take thirty days.'], 'returns.txt'));
  await expect.poll(async () => (await admin.knowledge.search(bot, 'returns')).items).toHaveLength(1);
  const reminder = await admin.reminders.create({ text: 'Tea', schedule: { cron: '0 16 * * *' } });
  expect(await admin.reminders.delete(reminder.id)).toMatchObject({ deleted: true });
  await expect(admin.approvals.answer('none', true)).rejects.toThrow(/approval/);
  await expect(admin.deliveries.retry(bot, 'none')).rejects.toThrow(/no delivery/);

  const { session_id, token } = await (await admin.send('POST', `/v1/bots/${bot}/sessions`)).json();
  const visitor = createClient({ url: server.publicUrl, key: token });
  for await (const event of admin.sessions.events()) {
    if (event.type === 'ready') await visitor.send('POST', `/v1/sessions/${session_id}/escalate`);
    if (event.status === 'escalated') break;
  }
  expect(await admin.sessions.takeover(session_id)).toMatchObject({ assignee: 'Script' });
  expect(await admin.sessions.reply(session_id, { text: 'Hello' })).toMatchObject({ role: 'operator' });
  expect(await admin.sessions.resolve(session_id)).toMatchObject({ status: 'resolved' });
  expect(await admin.notifications.markRead()).toEqual({ read: true });
  expect((await admin.notifications.list({ unread: true })).items).toEqual([]);
});
