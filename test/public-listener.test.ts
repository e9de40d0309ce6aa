import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from './support/folders.ts';
import { apiAt, beckonForTest, spawnBeckon, startBeckon } from './support/start-beckon.ts';

const NO_MODEL = { BECKON_LLM_PROVIDER: 'Custom' };
let beckon;
const dashboard = (method, path, body = undefined) => beckon.api(method, `/v1/dashboard${path}`, body);
const withKey = (key) => apiAt(beckon.publicUrl, { authorization: `Bearer ${key}` });

beforeAll(async () => {
  beckon = await startBeckon({ env: NO_MODEL });
});
afterAll(() => beckon?.close());

test('the public listener has none of the local API, and the owner listener takes no signals', async () => {
  const outside = apiAt(beckon.publicUrl);
  expect((await outside('GET', '/health')).body).toEqual({ status: 'ok' });
  for (const path of ['/api/status', '/api/facts', '/ws', '/', '/dashboard.html']) {
    expect((await outside('GET', path)).status, path).toBe(404);
  }
  expect(await beckon.api('POST', '/v1/hooks/trg_1', {})).toMatchObject({
    status: 404,
    body: { detail: expect.stringContaining(`${beckon.publicUrl}/v1/hooks/trg_1`) },
  });
});

test('a key is shown once, stored hashed, reaches what its role may, and can be revoked', async () => {
  const admin = await dashboard('POST', '/keys', { name: 'CI', role: 'admin' });
  const operator = await dashboard('POST', '/keys', { name: 'Ola', role: 'operator' });
  expect(admin.status).toBe(201);
  expect(JSON.stringify((await dashboard('GET', '/keys')).body)).not.toContain(admin.body.key);
  expect(readFileSync(join(beckon.home, 'beckon.db-wal')).includes(admin.body.key)).toBe(false);

  const statusOf = async (key, path) => (await withKey(key)('GET', `/v1/dashboard${path}`)).status;
  expect([await statusOf(admin.body.key, '/bots'), await statusOf('bk_wrong', '/bots')]).toEqual([200, 401]);
  expect([await statusOf(operator.body.key, '/bots'), await statusOf(operator.body.key, '/keys')]).toEqual([403, 403]);
  await dashboard('DELETE', `/keys/${admin.body.id}`);
  expect(await statusOf(admin.body.key, '/bots')).toBe(401);
});

describe('bots', () => {
  test('the companion is there from the start, and stays private', async () => {
    const companion = (await dashboard('GET', '/bots')).body.items.find((bot) => bot.companion);
    expect(companion).toMatchObject({
      id: expect.stringMatching(/^bot_/),
      public_chat: false,
      daily_token_budget: 1_000_000,
    });
    expect((await dashboard('PATCH', `/bots/${companion.id}`, { public_chat: true })).status).toBe(400);
    expect((await dashboard('DELETE', `/bots/${companion.id}`)).status).toBe(400);
  });

  test('are created, changed and deleted', async () => {
    const { status, body } = await dashboard('POST', '/bots', {
      name: 'Shop',
      allowed_origins: ['https://Shop.example/'],
    });
    expect([status, body.allowed_origins, body.handoff_webhook_secret.slice(0, 6)]).toEqual([
      201,
      ['https://shop.example'],
      'whsec_',
    ]);
    expect((await dashboard('PATCH', `/bots/${body.id}`, { instructions: 'Be kind.' })).body).toEqual({
      ...body,
      instructions: 'Be kind.',
    });
    await dashboard('DELETE', `/bots/${body.id}`);
    expect((await dashboard('GET', `/bots/${body.id}`)).status).toBe(404);
  });

  test.each([
    [{ name: ' ' }, /name/],
    [{ name: 'A', colour: 'red' }, /colour/],
    [{ name: 'A', allowed_origins: ['shop.example'] }, /allowed_origins/],
    [{ name: 'A', visitor_tools: ['manage_memory'] }, /cannot be granted manage_memory/],
    [{ name: 'A', handoff_webhook_url: 'http://127.0.0.1:9/hook' }, /BECKON_PRIVATE_TARGETS/],
  ])('%j is refused', async (bot, detail) => {
    expect(await dashboard('POST', '/bots', bot)).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(detail) },
    });
  });
});

test('with its default port taken the companion still starts and says so, but a public-only node does not', async () => {
  const server = createServer().listen(8100, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening').catch(() => {});
  const env = { ...NO_MODEL, BECKON_PUBLIC_PORT: '' };
  await expect.poll((await beckonForTest({ env })).output).toMatch(/Port 8100 is taken/);
  expect(await spawnBeckon(scratchFolder(), ['--public-only'], env).exited).toBe(1);
});
