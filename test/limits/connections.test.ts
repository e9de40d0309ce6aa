import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import websocket from '@fastify/websocket';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { socketLimits } from '../../src/companion/socket-limits.ts';
import { StorageUnavailableError } from '../../src/db/storage-unavailable.ts';
import { CONNECTION_LIMITS } from '../../src/server/connection-limits.ts';
import { createListener } from '../../src/server/create-listener.ts';
import { openEventStream } from '../../src/server/event-stream.ts';
import { head, jsonHead, rawClient } from './raw-client.ts';

const LARGE = Buffer.alloc(32 * 2 ** 20);

/** A listener with some of its limits lowered. `/wait` is answered once `proceed` is called. */
async function listen(limits = {}) {
  const app = createListener(pino({ enabled: false }), [], { ...CONNECTION_LIMITS, ...limits });
  onTestFinished(() => app.close());
  const { promise: allowed, resolve: proceed } = Promise.withResolvers();
  const [requests, sockets, ended] = [[], [], []];
  const limit = socketLimits(limits.selectMs);
  await app.register(websocket);
  app.server.on('connection', (socket) => sockets.push(socket));
  app.addHook('onRequest', async ({ raw }) => void requests.push(raw));
  app.post('/echo', ({ body }) => ({ length: body.length }));
  app.post('/busy', { onRequest: () => allowed }, ({ body }) => ({ length: body.length }));
  app.get('/wait', () => allowed.then(() => 'done'));
  app.get('/large', () => LARGE);
  app.get('/events', ({ id }, reply) => openEventStream(reply).onClose(() => ended.push(id)));
  app.get('/unstored', () => Promise.reject(new StorageUnavailableError(new Error('at db.internal'))));
  app.get('/ws', { websocket: true }, (socket) => socket.on('message', limit(socket).keep));
  app.get('/talkative', { websocket: true }, (socket) => {
    const { write } = limit(socket);
    while (socket.readyState === socket.OPEN) write({ type: 'audio_chunk', data: 'x'.repeat(100_000) });
  });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const arrived = (count) => expect.poll(() => requests.length).toBe(count);
  return { url, proceed, requests, sockets, ended, arrived };
}

function withFakeSweeps() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  return () => vi.advanceTimersByTime(CONNECTION_LIMITS.paceMs);
}

/** Unlike `expect.poll`, it leaves a faked clock alone. */
async function until(isTrue) {
  while (!isTrue()) await setTimeout(2);
}

test.each(['', 'GET /health HTTP/1.1\r\nhost: 127'])('headers that stop at %j get a 408', async (text) => {
  const { url } = await listen({ headersMs: 50 });
  expect(await rawClient(url, text).closed).toMatch(/^HTTP\/1.1 408 .*"detail":"The request arrived too slowly/s);
});

test.each([
  [head('GET /health', `cookie: ${'x'.repeat(20_000)}`), /^HTTP\/1.1 431 .*"detail".*16 KiB/s],
  ['\x16\x03\x01 hello', /^HTTP\/1.1 400 .*"detail".*HTTPS/s],
  [jsonHead('POST /echo', 2 ** 30), /^HTTP\/1.1 413 .*"detail".*1,048,576 bytes/s],
])('a request that cannot be taken is told why (%#)', async (text, answer) => {
  expect(await rawClient((await listen()).url, text).closed).toMatch(answer);
});

test('an offer to upgrade to anything but a socket is passed over', async () => {
  const offer = ['connection: upgrade', 'upgrade: h2c', 'content-type: application/json', 'content-length: 4'];
  const client = rawClient((await listen()).url, `${head('POST /echo', ...offer)}"ab"`);
  await expect.poll(() => client.received).toMatch(/^HTTP\/1.1 200 .*"length":2/s);
});

test('a body that trickles is cut off, and one on a slow line may take many minutes', async () => {
  const sweep = withFakeSweeps();
  const { url, requests } = await listen();
  const { paceBytes } = CONNECTION_LIMITS;
  const start = `${jsonHead('POST /echo', 60 * paceBytes + 2)}"`;
  const slow = rawClient(url, start);
  await until(() => requests.length === 1);
  const trickling = rawClient(url, start);
  await until(() => requests.length === 2);
  for (let window = 1; window <= 60; window++) {
    trickling.socket.write('x');
    slow.socket.write('x'.repeat(paceBytes));
    await until(() => requests[0].socket.bytesRead === start.length + window * paceBytes);
    sweep();
  }
  expect(await trickling.closed).toMatch(/^HTTP\/1.1 408/);
  slow.socket.write('"');
  await until(() => slow.received);
  expect(slow.received).toMatch(/^HTTP\/1.1 200 .*600000/s);
});

test('whoever waits for Beckon, for an event or on a socket is not taken for slow', async () => {
  const sweep = withFakeSweeps();
  const { url, proceed, requests, sockets } = await listen();
  const upload = rawClient(url, jsonHead('POST /busy', 500_000) + JSON.stringify('x'.repeat(499_998)));
  const waiting = rawClient(url, head('GET /wait'));
  rawClient(url, head('GET /events'));
  await once(new WebSocket(`${url}/ws`), 'open');
  await until(() => requests.length === 4 && requests.some(({ readableLength }) => readableLength > 0));
  for (const socket of sockets) socket.emit('timeout');
  for (let window = 0; window < 3; window++) sweep();
  expect(sockets.map(({ destroyed }) => destroyed)).not.toContain(true);
  proceed();
  await until(() => upload.received && waiting.received);
  expect([upload.received, waiting.received].map((text) => text.split(' ')[1])).toEqual(['200', '200']);
});

test('a reply that is never read is given up', async () => {
  const { url, sockets } = await listen({ unreadMs: 500 });
  const client = rawClient(url, head('GET /large'));
  client.socket.pause();
  await expect.poll(() => sockets[0]?.destroyed).toBe(true);
});

test('unread replies and unfinished bodies share one allowance, and the oldest give way', async () => {
  const { url, sockets, arrived } = await listen({ heldBytes: LARGE.length + 1000 });
  const body = rawClient(url, `${jsonHead('POST /echo', 5000)}"${'x'.repeat(2000)}`);
  await arrived(1);
  rawClient(url, head('GET /large')).socket.pause();
  expect(await body.closed).toMatch(/^HTTP\/1.1 503 .*retry-after: 5.*"detail"/s);
  expect((await (await fetch(`${url}/large`)).arrayBuffer()).byteLength).toBe(LARGE.length);
  expect(sockets.map(({ destroyed }) => destroyed)).toEqual([true, true, false]);
});

test('what has been received or read no longer counts against that allowance', async () => {
  const { url, arrived } = await listen({ heldBytes: LARGE.length + 100_000 });
  const oldest = rawClient(url, `${jsonHead('POST /echo', 3)}"`);
  await arrived(1);
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: `"${'x'.repeat(90_000)}"` };
  for (let round = 0; round < 3; round++) {
    await (await fetch(`${url}/echo`, post)).json();
    await (await fetch(`${url}/large`)).arrayBuffer();
  }
  oldest.socket.write('x"');
  await expect.poll(() => oldest.received).toMatch(/^HTTP\/1.1 200/);
});

test('with no room left, the longest idle makes way for a newcomer, but never one who is being served', async () => {
  const { url, proceed, sockets, arrived } = await listen({ connections: 2 });
  const served = rawClient(url, head('GET /wait'));
  await arrived(1);
  const idle = rawClient(url);
  await expect.poll(() => sockets.length).toBe(2);
  const newcomer = rawClient(url, head('GET /wait'));
  expect(await idle.closed).toMatch(/^HTTP\/1.1 503/);
  await arrived(2);
  expect(await rawClient(url).closed).toMatch(/^HTTP\/1.1 503 .*retry-after: 5/s);
  proceed();
  await expect.poll(() => [served, newcomer].map(({ received }) => received.slice(-4))).toEqual(['done', 'done']);
});

test('requests sent without waiting for answers are started only up to a limit', async () => {
  const { url, requests } = await listen();
  await rawClient(url, head('GET /wait').repeat(1000)).closed;
  expect(requests.length).toBeLessThanOrEqual(CONNECTION_LIMITS.pipelined);
});

test('a stream that waits behind another ends with its connection', async () => {
  const { url, ended, arrived } = await listen();
  const { socket } = rawClient(url, head('GET /events').repeat(3));
  await arrived(3);
  socket.destroy();
  await expect.poll(() => ended.length).toBe(3);
});

test('a socket that never selects a session is closed, in time or when too many wait', async () => {
  const closeOf = async (url) => String(await once(new WebSocket(`${url}/ws`), 'close'));
  expect(await closeOf((await listen({ selectMs: 50 })).url)).toMatch(/^1008,No session_select/);

  const { url, arrived } = await listen();
  const selected = new WebSocket(`${url}/ws`);
  await once(selected, 'open');
  selected.send('{}');
  selected.ping();
  await once(selected, 'pong');
  const oldest = closeOf(url);
  await arrived(2);
  for (let more = 0; more < 16; more++) new WebSocket(`${url}/ws`);
  expect(await oldest).toMatch(/^1008/);
  expect(selected.readyState).toBe(WebSocket.OPEN);
  await arrived(18);
});

test('a socket client that has not read 32 MiB is dropped', async () => {
  const [code] = await once(new WebSocket(`${(await listen()).url}/talkative`), 'close');
  expect(code).toBe(1006);
});

test('when nothing can be stored, the answer is a 503 that says when to come back and no more', async () => {
  const response = await fetch(`${(await listen()).url}/unstored`);
  expect([response.status, response.headers.get('retry-after')]).toEqual([503, '5']);
  expect(await response.json()).toEqual({ detail: 'Beckon cannot use its database just now. Try again shortly.' });
});
