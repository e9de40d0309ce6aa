import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { connect } from './support/connect.ts';
import { scriptedModel, startScriptedModel } from './support/scripted-model.ts';
import { startBeckon } from './support/start-beckon.ts';

let model;
let beckon;
const put = (body) => beckon.api('PUT', '/api/settings', body);
const newChat = async (query = '') => (await beckon.api('POST', `/api/sessions${query}`)).body.session_id;
const say = (id, text) => beckon.api('POST', `/api/sessions/${id}/messages`, { text });

beforeAll(async () => {
  model = await startScriptedModel(({ said }) => `You said ${said}`);
  beckon = await startBeckon({
    env: {
      BECKON_LLM_PROVIDER: 'custom',
      BECKON_CUSTOM_MODEL: 'scripted',
      YUMII_ALLOWED_ORIGINS: 'https://friend.example, tauri://localhost',
      YUMII_ALLOWED_HOSTS: 'beckon.example',
    },
  });
  await put({ text_settings: { CUSTOM_BASE_URL: model.url } });
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});

test('health and status', async () => {
  expect(await beckon.get('/health')).toEqual({ status: 'ok' });
  expect(await beckon.get('/api/status')).toMatchObject({
    configured: true,
    provider: 'Custom',
    audio_ready: true,
    models: { ready: true, progress: 1, indeterminate: false },
  });
});

describe('the guards', () => {
  const statusWithHost = (host) =>
    new Promise((resolve) =>
      request(`${beckon.url}/health`, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)).end(),
    );

  test.each([
    ['localhost:9000', 200],
    ['[::1]:8000', 200],
    ['Beckon.example', 200],
    ['rebound.example', 400],
    ['127.0.0.1.rebound.example', 400],
  ])('Host %s gets %i', async (host, status) => expect(await statusWithHost(host)).toBe(status));

  test.each(['https://other.example', 'http://localhost:1', 'null'])(
    'Origin %s gets 403, to no effect',
    async (origin) => {
      const before = await beckon.get('/api/sessions');
      expect((await beckon.api('POST', '/api/sessions', undefined, { origin })).status).toBe(403);
      expect(await beckon.get('/api/sessions')).toEqual(before);
      const socket = new WebSocket(`${beckon.url.replace('http', 'ws')}/ws`, { origin });
      expect((await new Promise((resolve) => socket.on('error', resolve))).message).toContain('403');
    },
  );

  test('its own and allowlisted origins may call, and no page may be framed', async () => {
    for (const origin of [beckon.url, 'https://friend.example']) {
      const { status, headers } = await beckon.api('OPTIONS', '/api/settings', undefined, { origin });
      expect([status, headers.get('access-control-allow-origin')]).toEqual([204, origin]);
    }
    expect((await beckon.api('GET', '/')).headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  });
});

describe('chats', () => {
  test('are listed by latest activity, titled from their first words, renamed and read', async () => {
    const first = await newChat();
    const second = await newChat('?name=Caf%C3%A9');
    expect((await say(first, 'Plan my trip to Kyiv')).body).toEqual({ answer: 'You said Plan my trip to Kyiv' });
    expect((await beckon.get('/api/sessions')).slice(0, 2)).toMatchObject([
      { id: first, name: 'Plan my trip to Kyiv', message_count: 2, created_at: expect.stringMatching(/^\d{4}-.*Z$/) },
      { id: second, name: 'Café', message_count: 0 },
    ]);
    expect((await beckon.api('PUT', `/api/sessions/${first}`, { name: ' Trip ' })).body).toEqual({
      renamed: true,
      session_id: first,
      name: 'Trip',
    });
    expect((await beckon.api('PUT', `/api/sessions/${first}`, { name: ' ' })).status).toBe(400);
    expect((await beckon.api('POST', `/api/sessions/${first}/resume`)).body).toEqual({
      session_id: first,
      name: 'Trip',
    });
    expect(await beckon.get(`/api/sessions/${first}/messages`)).toEqual([
      { role: 'user', text: 'Plan my trip to Kyiv' },
      { role: 'assistant', text: 'You said Plan my trip to Kyiv' },
    ]);
  });

  test('are gone once deleted, bytes and all', async () => {
    const id = await newChat();
    await say(id, 'My locker code is zebra-4417');
    expect((await beckon.api('DELETE', `/api/sessions/${id}`)).body).toEqual({ deleted: true, session_id: id });
    for (const file of ['beckon.db', 'beckon.db-wal', 'logs/beckon.log']) {
      expect(readFileSync(join(beckon.home, file)).includes('zebra-4417'), file).toBe(false);
    }
    for (const [method, path, body] of [
      ['GET', '/messages'],
      ['POST', '/messages', { text: 'x' }],
      ['POST', '/resume'],
      ['PUT', '', { name: 'x' }],
      ['DELETE', ''],
    ]) {
      expect(await beckon.api(method, `/api/sessions/${id}${path}`, body)).toMatchObject({
        status: 404,
        body: { detail: expect.any(String) },
      });
    }
  });

  test('take typed turns one at a time, without evicting the orb', async () => {
    const client = await connect(beckon);
    const id = await newChat();
    await Promise.all(['a', 'b', 'c'].map((text) => say(id, text)));
    expect((await beckon.get(`/api/sessions/${id}/messages`)).map(({ role }) => role[0]).join('')).toBe('uauaua');
    expect((await client.type('Hi')).at(-1).type).toBe('audio_end');
  });

  test('stay inside the context however long they get, and refuse a message that cannot fit', async () => {
    await put({ text_settings: { CONTEXT_TOKENS: '4096' } });
    const id = await newChat();
    for (let turn = 0; turn < 30; turn++) await say(id, `Turn ${turn}. ${'word '.repeat(100)}`);
    const { messages } = model.requests.at(-1);
    expect(JSON.stringify(messages).length).toBeLessThan(4096 * 3);
    expect(messages.at(-3).content).toContain('Turn 28.');
    expect(await say(id, 'word '.repeat(5000))).toMatchObject({
      status: 502,
      body: { detail: expect.stringMatching(/too long/) },
    });
    expect((await say(id, 'Short')).status).toBe(200);
    await put({ text_settings: { CONTEXT_TOKENS: null } });
  });
});

describe('settings', () => {
  test.each([
    [{ preferences: { PERSONALITY: 'genki', HITL_MODE: 'sometimes' } }, /HITL_MODE.*external, always, never/],
    [{ preferences: { PERSONALITY: 'genki', COLOUR: 'red' } }, /COLOUR/],
    [{ preferences: { PERSONALITY: 'genki' }, text_settings: { TIME_ZONE: 'Mars/Base' } }, /TIME_ZONE/],
    [{ preferences: { PERSONALITY: 'genki' }, credentials: { GROQ_API_KEY: 'two words' } }, /GROQ_API_KEY/],
    [{ preferences: { PERSONALITY: 'genki', LLM_PROVIDER: 'Groq' } }, /fixed by BECKON_LLM_PROVIDER/],
    [{ preferences: { PERSONALITY: 7 } }, /preferences.PERSONALITY/],
    [{ preference: {} }, /preference/],
    [[], /body/],
  ])('refuse %j and save nothing', async (body, detail) => {
    const before = await beckon.get('/api/settings');
    expect(await put(body)).toMatchObject({ status: 400, body: { detail: expect.stringMatching(detail) } });
    expect(await beckon.get('/api/settings')).toEqual(before);
  });

  test('never give a key back', async () => {
    const key = 'gsk_0123456789abcdefghijWXYZ';
    expect((await put({ credentials: { GROQ_API_KEY: key } })).body).toEqual({ saved: true, restart_required: false });
    const { credentials, locked } = await beckon.get('/api/settings');
    expect(credentials.GROQ_API_KEY).toEqual({ set: true, masked: '••••WXYZ' });
    expect(locked).toEqual(['LLM_PROVIDER', 'CUSTOM_MODEL']);
  });

  test("switch the personality live, to one of the owner's own too", async () => {
    mkdirSync(join(beckon.home, 'personalities'));
    writeFileSync(join(beckon.home, 'personalities', 'pirate.txt'), '\uFEFFYou are a pirate.');
    expect((await beckon.get('/api/settings')).choices.PERSONALITY).toContain('pirate');
    await put({ preferences: { PERSONALITY: 'pirate' } });
    await say(await newChat(), 'Hi');
    expect(model.requests.at(-1).messages[0].content).toContain('\nYou are a pirate.');
  });

  test('switch the model live, and leave the old key behind', async () => {
    await put({ credentials: { CUSTOM_API_KEY: 'for-the-first-host' } });
    const other = await scriptedModel(() => 'From the other.');
    await put({ text_settings: { CUSTOM_BASE_URL: other.url } });
    expect((await say(await newChat(), 'Hi')).body.answer).toBe('From the other.');
    expect(other.requests[0].headers.authorization).toBeUndefined();
    expect((await beckon.api('POST', '/api/settings/test')).body).toEqual({ ok: true });
    other.close();
    expect((await beckon.api('POST', '/api/settings/test')).body).toMatchObject({ ok: false, kind: 'network' });
  });
});
