import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { signSignal } from '../src/index.ts';
import { openLog } from '../src/settings/open-log.ts';
import { start } from './cli/run.ts';
import { scratchFolder } from './support/folders.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { apiAt, startBeckon } from './support/start-beckon.ts';

let model;
let beckon;
let outside;

beforeAll(async () => {
  model = await startScriptedModel();
  beckon = await startBeckon({ env: usingModel(model) });
  outside = apiAt(beckon.publicUrl);
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});

const linesOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const logged = () => linesOf(readFileSync(join(beckon.home, 'logs/beckon.log'), 'utf8'));

async function scrape() {
  const samples = (await beckon.get('/metrics')).matchAll(/^([^#].*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

async function newTrigger(api, fields = {}) {
  const bot = (await api('POST', '/v1/dashboard/bots', { name: 'Shop' })).body;
  return (await api('POST', `/v1/dashboard/bots/${bot.id}/triggers`, { task: 'Go.', ...fields })).body;
}

const signal = ({ url, secret }, body, headers = {}) =>
  fetch(url, { method: 'POST', body, headers: { ...signSignal(body, secret), ...headers } });

test('metrics follow signals through the queue to their end', async () => {
  const held = Promise.withResolvers();
  model.script = () => [held.promise, 'Done.'];
  const trigger = await newTrigger(beckon.api);
  for (const body of ['1', '2', '3']) await signal(trigger, body);
  await signal({ ...trigger, secret: 'wrong' }, '4');

  await expect.poll(scrape).toMatchObject({
    'beckon_signals_total{outcome="accepted"}': 3,
    'beckon_signals_total{outcome="bad_signature"}': 1,
    'beckon_http_requests_total{listener="public",method="POST",route="/v1/hooks/:tid",status="202"}': 3,
    'beckon_http_request_duration_seconds_bucket{listener="public",method="POST",route="/v1/hooks/:tid",le="+Inf"}': 4,
    'beckon_runs{status="queued"}': 2,
    'beckon_runs{status="running"}': 1,
    beckon_database_up: 1,
  });
  expect((await scrape()).beckon_run_oldest_queued_seconds).toBeGreaterThan(0);

  held.resolve();
  await expect.poll(scrape).toMatchObject({
    'beckon_runs{status="queued"}': 0,
    'beckon_runs{status="done"}': 3,
    beckon_run_oldest_queued_seconds: 0,
    'beckon_model_calls_total{outcome="done"}': 3,
    'beckon_model_tokens_total{direction="input"}': 300,
    'beckon_model_tokens_total{direction="output"}': 30,
  });
});

test('nothing that a caller sends becomes a label', async () => {
  const wander = (word) =>
    Promise.all([`/${word}`, `/v1/hooks/${word}?q=${word}`, `/assets/${word}`].map((path) => outside('POST', path)));
  const ofRequests = async () => Object.keys(await scrape()).filter((name) => name.includes('listener="public"'));
  await wander('first');
  const before = await ofRequests();
  await wander('second');
  expect(await ofRequests()).toEqual(before);
  expect(before.join()).not.toContain('first');
});

test('outside, metrics need a key, and a metrics key reaches nothing else', async () => {
  const statusesOf = async (role) => {
    const key = role && (await beckon.api('POST', '/v1/dashboard/keys', { name: role, role })).body.key;
    const api = apiAt(beckon.publicUrl, key ? { authorization: `Bearer ${key}` } : {});
    const paths = ['/metrics', '/v1/dashboard/sessions', '/v1/dashboard/bots', '/ready'];
    return Promise.all(paths.map(async (path) => (await api('GET', path)).status));
  };
  expect(await statusesOf(undefined)).toEqual([401, 401, 401, 200]);
  expect(await statusesOf('metrics')).toEqual([200, 403, 403, 200]);
  expect(await statusesOf('operator')).toEqual([403, 200, 403, 200]);
  expect(await statusesOf('admin')).toEqual([200, 200, 200, 200]);
});

test("a request's id leads to its run in the log, which holds no address or body", async () => {
  const trigger = await newTrigger(beckon.api);
  // A busy second's lines may be left out.
  await expect
    .poll(async () => {
      const { headers } = await signal(trigger, 'private words', { 'x-request-id': 'from-the-proxy' });
      const line = logged().find(({ run_id, request_id }) => request_id && run_id === headers.get('x-run-id'));
      return [headers.get('x-request-id'), line];
    })
    .toMatchObject(['from-the-proxy', { level: 'info', request_id: 'from-the-proxy', status: 202 }]);
  const requests = JSON.stringify(logged().filter(({ request_id }) => request_id));
  expect(requests).not.toMatch(new RegExp(`private words|${trigger.id}`));

  const odd = await outside('GET', '/nothing', undefined, { 'x-request-id': '"} {' });
  expect(odd.headers.get('x-request-id')).toMatch(/^[\da-f-]{36}$/);
});

test.skipIf(process.platform === 'win32')(
  'a service writes only JSON, and is alive but not ready while it drains',
  async () => {
    const held = Promise.withResolvers();
    model.script = () => [held.promise, 'Done.'];
    const env = { ...usingModel(model), BECKON_LOG_TO: 'stdout', BECKON_DRAIN_SECONDS: '120' };
    const service = start(scratchFolder(), ['--no-voice'], env);
    const started = () => linesOf(service.out).find(({ owner }) => owner);
    await expect.poll(started, { timeout: 100_000 }).toBeDefined();
    const [owner, open] = [apiAt(started().owner), apiAt(started().public)];
    expect((await open('GET', '/ready')).body).toEqual({ status: 'ready' });

    const answered = signal(await newTrigger(owner, { response_mode: 'wait' }), 'last one');
    await expect.poll(() => model.requests.at(-1)?.said).toContain('last one');
    service.child.kill('SIGTERM');
    await expect.poll(async () => (await open('GET', '/ready')).status).toBe(503);
    expect((await open('GET', '/health')).body).toEqual({ status: 'ok' });
    held.resolve();
    const { run_id } = await (await answered).json();
    expect(await service.exited).toBe(0);
    expect(linesOf(service.out)).toContainEqual(expect.objectContaining({ run_id }));
  },
);

test('a full log file makes way for a new one, and replaces the one before', () => {
  const home = scratchFolder();
  const path = join(home, 'logs/beckon.log');
  const log = openLog(home, 'info', () => {}, 'file');
  writeFileSync(`${path}.1`, 'oldest');
  writeFileSync(path, Buffer.alloc(10 * 1024 * 1024));
  log.info('Last.');
  log.info('First.');
  expect(linesOf(readFileSync(path, 'utf8'))).toMatchObject([{ msg: 'First.' }]);
  expect(statSync(`${path}.1`).size).toBeGreaterThan(10 * 1024 * 1024);
});
