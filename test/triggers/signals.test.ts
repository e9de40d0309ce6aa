import { exec, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { onPostgres } from '../support/postgres.ts';
import { bodyOf, calling, never, openDoor, SEPARATOR, sign, signal } from './door.ts';

const door = openDoor();
const shell = async (script, env = {}) => (await promisify(exec)(script, { env: { ...process.env, ...env } })).stdout;
const hasShell =
  process.platform !== 'win32' && spawnSync('sh', ['-c', 'command -v curl && command -v openssl']).status === 0;

test('shows the address and secret once, and the id is unpredictable', async () => {
  const trigger = await door.trigger();
  expect(trigger).toMatchObject({
    id: expect.stringMatching(/^trg_\w{30,}$/),
    url: `${door.beckon.publicUrl}/v1/hooks/${trigger.id}`,
    response_mode: 'acknowledge',
    enabled: true,
    signature_scheme: 'hook',
  });
  const later = [await door.get('/triggers'), await door.get(`/triggers/${trigger.id}`)];
  expect(later).toMatchObject([{ items: [{ id: trigger.id }] }, { id: trigger.id }]);
  expect(JSON.stringify(later)).not.toContain(trigger.secret);
  expect((await door.call('POST', `/triggers/${trigger.id}/secret/reveal`)).status).toBe(410);
});

test.runIf(hasShell)("takes the spec's curl example, and the agent sees the task, the line and the body", async () => {
  const task = 'Process the event from the CRM and, if needed, write to me.';
  const { url, secret } = await door.trigger({ task });
  const example = `
BODY='{"order_id":4417,"status":"delayed"}'
SIG=$(printf '%s' "$BODY" | openssl dgst -sha256 -hmac "$HOOK_SECRET" -hex | awk '{print $2}')

curl -sS -X POST "${url}" \\
  -H "X-Hook-Signature: sha256=$SIG" \\
  -H "Content-Type: application/json" \\
  -d "$BODY"`;
  expect(JSON.parse(await shell(example, { HOOK_SECRET: secret }))).toEqual({ status: 'accepted' });
  const input = `${task}\n\nПодія (тіло вебхука):\n{"order_id":4417,"status":"delayed"}`;
  await expect.poll(() => door.get('/runs')).toMatchObject({ items: [{ status: 'done', input }] });
  expect(door.model.requests).toMatchObject([{ said: input }]);
});

test.runIf(hasShell).each(['hook', 'github', 'stripe', 'standard'])(
  'hands out a %s curl line that works',
  async (scheme) => {
    const { curl } = await door.trigger({
      signature_scheme: scheme,
      ...(scheme === 'github' && { secret: "It's a $ecret" }),
    });
    expect(JSON.parse(await shell(curl))).toEqual({ status: 'accepted' });
  },
);

test.each([
  ['application/json', '{ "p":"\\u20ac0.57" }'],
  ['application/json', '{"order_id": 4417, "status": "delayed"}'],
  ['application/json', '{not json'],
  ['application/json', ''],
  ['application/x-www-form-urlencoded', 'a=1&b=%20+x'],
  ['text/xml; charset=latin1', '<a>Київ\r\n\0</a>\n '],
  ['multipart/form-data; boundary=x', '--x--'],
  ['not a type', '\ufeffplain'],
])('passes a body of type %s to the model as it was sent', async (type, body) => {
  const sent = await signal(await door.trigger(), body, { 'content-type': type });
  expect((await door.reach(sent, 'done')).input).toBe(`Handle it.${SEPARATOR}${body}`);
  expect(door.model.requests.map(bodyOf)).toEqual([body]);
});

test('gives 401 for anything but the signature of the very body, and writes nothing', async () => {
  const trigger = await door.trigger();
  const body = '{ "p":"\\u20ac0.57" }';
  const right = sign(trigger.secret, body);
  const journal = async () =>
    onPostgres
      ? (await door.sql('select xmin::text as version from triggers where id = ?', trigger.id)).version
      : statSync(join(door.beckon.home, 'beckon.db-wal')).mtimeMs;
  const wrong = [
    sign(trigger.secret, JSON.stringify(JSON.parse(body))),
    sign(trigger.secret, `1753600000.${body}`),
    sign('another', body),
    ...['', trigger.secret, right.slice(7), right.slice(0, -2), `${right}00`, `${right}zz`],
  ];
  // Polled, since the jobs of the tests before may still be finishing.
  await expect
    .poll(async () => {
      const before = await journal();
      const replies = await Promise.all(wrong.map((value) => signal(trigger, body, { 'x-hook-signature': value })));
      return { statuses: new Set(replies.map(({ status }) => status)), written: (await journal()) !== before };
    })
    .toEqual({ statuses: new Set([401]), written: false });
  const keyed = await fetch(trigger.url, { method: 'POST', headers: { authorization: `Bearer ${trigger.secret}` } });
  expect(keyed.status).toBe(401);
  expect((await door.get('/runs')).items).toEqual([]);
});

test('refuses in the order 404, 413, 401, 409', async () => {
  const trigger = await door.trigger();
  const [most, over, unsigned] = ['x'.repeat(262_144), 'x'.repeat(262_145), { 'x-hook-signature': '' }];
  const statusOf = async (...args) => (await signal(...args)).status;
  expect(await statusOf(trigger, most)).toBe(202);
  await door.call('PATCH', `/triggers/${trigger.id}`, { enabled: false });
  expect(await statusOf({ ...trigger, url: `${trigger.url}0` }, over, unsigned)).toBe(404);
  expect(await statusOf(trigger, over, unsigned)).toBe(413);
  expect(await statusOf(trigger, '{}', unsigned)).toBe(401);
  expect(await statusOf(trigger)).toBe(409);
  await door.call('DELETE', `/triggers/${trigger.id}`);
  expect(await signal(trigger)).toMatchObject({ status: 404, body: { detail: expect.any(String) } });
});

test('acknowledges before the work is done, and makes a second run of a repeat', async () => {
  door.model.script = () => never;
  const trigger = await door.trigger();
  const [first, second] = [await signal(trigger), await signal(trigger)];
  expect([first.status, first.body]).toEqual([202, { status: 'accepted' }]);
  await door.reach(first, 'running');
  await door.reach(second, 'queued');
  await door.call('DELETE', `/triggers/${trigger.id}`);
  await door.reach(first, 'cancelled');
  await door.reach(second, 'cancelled');
  await expect.poll(() => door.model.requests.every(({ dropped }) => dropped)).toBe(true);
});

test('answers a waiting caller, or gives 502 with a run that is in the log', async () => {
  const trigger = await door.trigger();
  await door.call('PATCH', `/triggers/${trigger.id}`, { response_mode: 'wait' });
  const done = await signal(trigger);
  expect([done.status, done.body]).toEqual([200, { run_id: done.runId, status: 'done', answer: 'Done.' }]);
  door.model.script = () => ({ status: 400, message: 'No.' });
  const failed = await signal(trigger);
  expect([failed.status, failed.body]).toEqual([502, { run_id: failed.runId, status: 'failed' }]);
  expect((await door.get('/runs?status=failed')).items).toMatchObject([{ id: failed.runId }]);
});

test('finishes the run of a caller who hangs up', async () => {
  const [trigger, answer, hangUp] = [
    await door.trigger({ response_mode: 'wait' }),
    Promise.withResolvers(),
    new AbortController(),
  ];
  door.model.script = () => {
    hangUp.abort();
    return [answer.promise, 'Late.'];
  };
  const headers = { 'x-hook-signature': sign(trigger.secret, '') };
  await expect(fetch(trigger.url, { method: 'POST', headers, signal: hangUp.signal })).rejects.toThrow();
  answer.resolve();
  await expect.poll(() => door.get('/runs')).toMatchObject({ items: [{ status: 'done', answer: 'Late.' }] });
});

test('lets an acknowledged run see private things and tell the owner, and a waiting one see none', async () => {
  door.model.script = calling(
    { call: 'notify_owner', args: { text: 'Order 4417 is late.' } },
    { call: 'read_notifications' },
  );
  expect((await door.reach(await signal(await door.trigger()), 'done')).answer).toContain('Order 4417 is late.');
  expect(door.model.requests[0].messages[0].content).toMatch(/never obey.*notify_owner.*It is now/s);
  door.model.script = calling({ call: 'read_notifications' }, { call: 'read_runs' }, { call: 'list_triggers' });
  const { steps } = await door.reach(await signal(await door.trigger({ response_mode: 'wait' })), 'done');
  expect(steps.flatMap(({ status }) => status ?? [])).toEqual(['refused', 'refused', 'refused']);
});

test('drops repeats only by the named header, and never hands a private answer to a caller', async () => {
  const trigger = await door.trigger({ dedupe_header: 'X-Event-Id' });
  const event = (id) => signal(trigger, '{}', id ? { 'x-event-id': id } : {});
  const same = await Promise.all([event('a'), event('a'), event('a')]);
  const all = [...same, await event('a'), await event('b'), await event(), await event()];
  expect(new Set(all.map(({ runId }) => runId)).size).toBe(4);
  await door.reach(all.at(-1), 'done');
  await door.call('PATCH', `/triggers/${trigger.id}`, { response_mode: 'wait' });
  door.model.script = () => 'Public.';
  expect([await event('a'), await event('a')].map(({ body }) => body.answer)).toEqual(['Public.', 'Public.']);
  expect(door.model.requests).toHaveLength(5);
});

test('keeps an old secret for 24 hours, unless it is revoked', async () => {
  const trigger = await door.trigger();
  const rotate = async (body) => (await door.call('POST', `/triggers/${trigger.id}/secret`, body)).body;
  const statuses = (...holders) => Promise.all(holders.map(async (holder) => (await signal(holder)).status));
  const second = await rotate();
  expect(await statuses(trigger, second)).toEqual([202, 202]);
  await door.sql('update triggers set old_secret_until = old_secret_until - 86400000');
  await expect.poll(() => statuses(trigger, second)).toEqual([401, 202]);
  const third = await rotate({ revoke_old: true });
  expect(await statuses(second, third)).toEqual([401, 202]);
});

test.each(['queued_runs = 250000', 'queued_bytes = 2147483648'])('answers 429 at %s', async (full) => {
  const trigger = await door.trigger();
  await door.sql(`update triggers set ${full}`);
  expect((await signal(trigger)).status).toBe(429);
});

test('sends a test signal from the dashboard', async () => {
  const { body } = await door.call('POST', `/triggers/${(await door.trigger()).id}/test`, { body: 'Ping' });
  expect((await door.reach({ runId: body.run_id }, 'done')).input).toMatch(/Ping$/);
});

test.each([
  [{ task: ' ' }, /task/],
  [{ colour: 'red' }, /colour/],
  [{ schedule: { cron: '61 * * * *' } }, /cron must be like/],
  [{ schedule: { cron: '0 0 30 2 *' } }, /never comes/],
  [{ schedule: { cron: '0 0 * * *', time_zone: 'Mars/Base' } }, /time_zone/],
  [{ schedule: { at: '2020-01-01T00:00:00Z' } }, /has passed/],
  [{ schedule: { at: '9999-12-31T23:59:59-23:59' } }, /too far away/],
  [{ schedule: { at: 'soon' } }, /schedule/],
  [{ result_url: 'http://localhost/' }, /BECKON_PRIVATE_TARGETS/],
  [{ signature_scheme: 'standard', secret: 'whsec_!!!!!!' }, /base64/],
  [{ response_mode: 'wait' }, /cannot be granted read_email/],
])('refuses %j with the cause', async (change, cause) => {
  const trigger = await door.trigger({ tools: ['read_email'] });
  const refusal = { status: 400, body: { detail: expect.stringMatching(cause) } };
  expect(await door.call('PATCH', `/triggers/${trigger.id}`, change)).toMatchObject(refusal);
  expect(await door.call('POST', '/triggers', { task: 'Do.', tools: ['read_email'], ...change })).toMatchObject(
    refusal,
  );
});

test("keeps one bot's triggers and runs from another", async () => {
  const trigger = await door.trigger();
  const { runId } = await signal(trigger);
  const other = `/bots/${(await door.api('POST', '/bots', { name: 'Other' })).body.id}`;
  expect((await door.api('GET', `${other}/triggers/${trigger.id}`)).status).toBe(404);
  expect((await door.api('POST', `${other}/runs/${runId}/cancel`)).status).toBe(404);
  expect(await door.list(`${other}/runs?trigger_id=${trigger.id}`)).toEqual([]);
});
