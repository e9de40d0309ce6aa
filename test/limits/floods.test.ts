import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { startBeckon } from '../support/start-beckon.ts';
import { CAPPED, nested } from './capped.ts';
import { jsonHead, rawClient } from './raw-client.ts';

let model;
let beckon;
let botId;

beforeAll(async () => {
  model = await startScriptedModel();
  beckon = await startBeckon({ voice: true, env: { ...usingModel(model), ...CAPPED, SSH_CONNECTION: 'test' } });
  botId = (await beckon.api('POST', '/v1/dashboard/bots', { name: 'Shop', public_chat: true })).body.id;
});
afterEach(async () => {
  model.script = () => 'Okay.';
  const { session_id } = (await beckon.api('POST', '/api/sessions')).body;
  const { body } = await beckon.api('POST', `/api/sessions/${session_id}/messages`, { text: 'Still there?' });
  expect(body).toEqual({ answer: 'Okay.' });
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});

async function send(method, url, body) {
  const response = await fetch(url, { method, body, headers: { 'content-type': 'application/json' } });
  return `${response.status} ${await response.text()}`;
}

test('unfinished bodies that together exceed the heap are turned away, oldest first', async () => {
  const body = Buffer.alloc(1_000_000, ' ');
  const clients = [];
  while (clients.length < 250) {
    clients.push(rawClient(beckon.url, jsonHead('POST /api/facts', body.length + 2)));
    await new Promise((resolve) => clients.at(-1).socket.write(body, resolve));
  }
  await expect.poll(() => clients.filter(({ socket }) => socket.destroyed).length).toBeGreaterThan(150);
  expect(clients.map(({ received }) => received).join()).toContain('HTTP/1.1 503');
  expect(await send('POST', `${beckon.url}/api/facts`, '{"fact":"I like figs."}')).toMatch(/^20/);
});

test('every route that takes JSON refuses it when deep, and none answers a wide one at length or with a 500', async () => {
  const { paths } = await beckon.get('/openapi.json');
  const wide = JSON.stringify(Object.fromEntries(Array.from({ length: 1000 }, (_, key) => [`key${key}`, []])));
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods)
      .filter(([, { requestBody }]) => requestBody?.content['application/json'])
      .map(([method, { servers }]) => ({ method: method.toUpperCase(), path, isOwner: servers[0].url === '/' })),
  );
  const visit = await (await fetch(`${beckon.publicUrl}/v1/bots/${botId}/sessions`, { method: 'POST' })).json();
  expect(routes.length).toBeGreaterThan(30);
  for (const { method, path, isOwner } of routes.filter((route) => !route.path.startsWith('/v1/hooks/'))) {
    const filled = path.replace('{sid}', visit.session_id).replace(/\{\w+\}/g, botId);
    const call = async (body) => {
      const headers = { 'content-type': 'application/json', authorization: `Bearer ${visit.token}` };
      const response = await fetch((isOwner ? beckon.url : beckon.publicUrl) + filled, { method, body, headers });
      return `${response.status} ${await response.text()}`;
    };
    expect(await call(nested(2000)), path).toMatch(/^400 .*nested 100 levels/);
    expect((await call(wide)).replace(/^2.*/s, 'taken'), path).toMatch(/^(taken|4\d\d .{20,3000})$/);
  }
});

test('state may be nested up to the limit and no further, and so may a call to /mcp', async () => {
  const url = `${beckon.url}/v1/dashboard/bots/${botId}/state`;
  expect(await send('PUT', url, nested(100))).toBe(`200 ${nested(100)}`);
  expect(await send('PUT', url, `{"a":${nested(100)}}`)).toMatch(/^400 .*nested/);
  expect(await send('POST', `${beckon.url}/mcp`, nested(200_000))).toMatch(/^400 .*nested/);
});

test('a deep or long text frame gets an error, and an oversize frame ends the connection', async () => {
  const client = await connect(beckon);
  client.socket.send(nested(200_000));
  expect((await client.next('error')).message).toContain('nested 100 levels');
  client.socket.send(' '.repeat(2 ** 20 + 1));
  expect((await client.next('error')).message).toContain('at most 1 MiB');
  expect((await client.type('Hello')).at(-1).type).toBe('audio_end');
  // The head of a binary frame of 16 MiB and one byte is enough.
  client.socket._socket.write(Buffer.from('82ff000000000100000100000000', 'hex'));
  expect(await client.closed).toBe(1009);
});

test('audio without end is dropped with an error', async () => {
  const client = await connect(beckon);
  const silence = Buffer.alloc(2 ** 22);
  for (let count = 0; count < 40; count++) await new Promise((resolve) => client.socket.send(silence, resolve));
  expect((await client.next('error')).message).toContain('More than ten minutes of audio');
});

test('commands without end are dropped with an error', async () => {
  const client = await connect(beckon);
  model.script = () => new Promise(() => {});
  for (let count = 0; count < 3000; count++) client.send({ type: 'command', command: 'Again' });
  const refused = () => client.all('error').filter(({ message }) => message.includes('More than 100 commands')).length;
  await expect.poll(() => refused() + client.all('thinking_start').length).toBe(3000);
  expect(refused()).toBeGreaterThan(2000);
});

test('a client that pings and never reads is dropped', async () => {
  const { socket, closed } = await connect(beckon);
  const ping = (done) => socket.ping(Buffer.alloc(125), true, done);
  socket.on('error', () => {}).pause();
  while (!(await new Promise(ping))) for (let more = 0; more < 500; more++) ping();
  socket.resume();
  expect(await closed).toBe(1006);
});
