import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { spawnBeckon } from '../support/start-beckon.ts';
import { createShop } from './shop.ts';
import { withApps } from './with-apps.ts';

const TOKEN = 'Bearer shop-secret-token';
const program = fileURLToPath(new URL('./shop-program.ts', import.meta.url));
const shop = { command: process.execPath, args: [program], env: { SHOP_KEY: 'its own' } };

/** Servers of the newest protocol, and of the one with sessions. Each gives a handler, and a way to add a tool. */
const ERAS = {
  stateless() {
    const extra = [];
    const handler = createMcpHandler(() => createShop(extra));
    return { handle: toNodeHandler(handler), learn: (name) => extra.push(name) && handler.notify.toolsChanged() };
  },
  sessions() {
    const sessions = new Map();
    const servers = [];
    async function handle(request, response) {
      const id = request.headers['mcp-session-id'];
      if (id)
        return sessions.has(id) ? sessions.get(id).handleRequest(request, response) : response.writeHead(404).end();
      const transport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (made) => void sessions.set(made, transport),
      });
      servers.push(createShop());
      await servers.at(-1).connect(transport);
      await transport.handleRequest(request, response);
    }
    return {
      handle,
      forget: () => sessions.clear(),
      learn: (name) => servers.at(-1).registerTool(name, {}, () => ({ content: [] })),
    };
  },
};

async function serveShop(era, port = 0) {
  const { handle, ...controls } = ERAS[era]();
  const server = createServer((request, response) =>
    request.headers.authorization === TOKEN ? handle(request, response) : response.writeHead(401).end(),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const bound = server.address().port;
  return {
    port: bound,
    url: `http://127.0.0.1:${bound}/mcp`,
    ...controls,
    close,
    cut: () => server.closeAllConnections(),
  };
}

test("a program's tools run behind the gate, and it gets none of Beckon's keys", async () => {
  const keys = { BECKON_OPENAI_API_KEY: 'sk-beckon', HF_TOKEN: 'hf' };
  const { beckon, call, reaches } = await withApps({ MCP_SERVERS: { shop } }, keys);
  await reaches('shop', 'connected');
  expect(await call('mcp__shop__find_order', { id: 7 })).toContain('Order 7 has shipped.');
  expect(await call('mcp__shop__find_order', { id: 'x' })).toMatch(/not run.*number/);
  expect(await call('mcp__shop__fail')).toContain('failed: Out of stock');
  expect((await call('mcp__shop__catalogue')).length).toBeLessThan(13_000);
  expect(await call('get_current_time')).toMatch(/^It is/);
  const described = await call('mcp__shop__process');
  expect(described).toContain('SHOP_KEY');
  expect(described).not.toMatch(/BECKON_|HF_TOKEN/);

  await beckon.api('PUT', '/api/settings', { preferences: { HITL_MODE: 'external' } });
  const client = await connect(beckon);
  client.send({ type: 'command', command: JSON.stringify({ call: 'mcp__shop__find_order', args: { id: 8 } }) });
  expect(await client.next('confirmation_request')).toMatchObject({ tool: 'mcp__shop__find_order', args: { id: 8 } });

  await beckon.stop();
  expect(() => process.kill(Number(described.match(/\[(\d+)/)[1]), 0)).toThrow(/ESRCH/);
});

test('a program is followed as its tools change, and started again when it dies', async () => {
  const modern = { ...shop, args: [program, 'modern'] };
  const { call, reaches, toolsOf } = await withApps({ MCP_SERVERS: { shop, modern } });
  await reaches('shop', 'connected');
  await call('mcp__shop__learn', { name: 'gift.wrap' });
  await expect.poll(() => toolsOf('shop')).toContainEqual(expect.stringMatching(/^mcp__shop__gift_wrap-/));
  expect(await call((await toolsOf('shop')).at(-1))).toContain('gift.wrap');
  expect(await call('mcp__shop__crash')).toContain('failed: It stopped');
  await expect.poll(() => call('mcp__shop__find_order', { id: 1 })).toContain('shipped');
  await reaches('modern', 'connected');
});

test('a server that is wrong, missing or silent says so, and holds up nothing', async () => {
  const node = (code) => ({ command: process.execPath, args: ['-e', code], env: { KEY: 'very-secret' } });
  const { app, reaches, listed } = await withApps({
    MCP_SERVERS: {
      wrong: { args: [] },
      missing: { command: 'no-such-program-here' },
      dies: node('throw new Error("Bad key " + process.env.KEY)'),
      silent: node('process.stdin.resume()'),
      off: { ...shop, disabled: true },
    },
  });
  for (const name of ['wrong', 'missing', 'dies']) await reaches(name, 'failed');
  expect((await app('wrong')).error).toContain('needs a "command" or a "url"');
  expect((await app('missing')).error).toContain('no program "no-such-program-here"');
  await expect.poll(async () => (await app('dies')).error).toBe('It stopped, saying: Error: Bad key …');
  expect(await listed('Hello')).toEqual([]);
  expect((await app('silent')).state).toBe('connecting');
  expect(await app('off')).toBeUndefined();
});

test.each(Object.keys(ERAS))('an HTTP server (%s) is added, followed through a restart, and removed', async (era) => {
  const server = await serveShop(era);
  const { beckon, call, reaches, toolsOf, app } = await withApps(
    {},
    { BECKON_PRIVATE_TARGETS: `127.0.0.1:${server.port}` },
  );
  const add = (body) => beckon.api('POST', '/v1/dashboard/mcp-servers', { url: server.url, ...body });
  const added = await add({ name: 'shop', headers: { Authorization: TOKEN } });
  expect(added).toMatchObject({ status: 201, body: { kind: 'http', header_names: ['Authorization'] } });
  await reaches('shop', 'connected');
  expect(JSON.stringify([added.body, await app('shop')])).not.toContain('secret');
  expect(await call('mcp__shop__find_order', { id: 7 })).toContain('shipped');
  server.learn('refund');
  await expect.poll(() => toolsOf('shop')).toContain('mcp__shop__refund');

  server.close();
  await reaches('shop', 'failed');
  expect(await call('mcp__shop__find_order', { id: 7 })).toContain('not connected just now');
  await serveShop(era, server.port);
  await reaches('shop', 'connected');
  expect(await call('mcp__shop__find_order', { id: 9 })).toContain('Order 9');

  expect((await add({ name: 'shop' })).status).toBe(409);
  await add({ name: 'keyless' });
  await expect.poll(async () => (await app('keyless')).error).toContain('refused access');
  expect((await beckon.api('DELETE', '/v1/dashboard/mcp-servers/shop')).status).toBe(200);
  expect(await call('mcp__shop__find_order', { id: 7 })).toContain('There is no tool');
});

test('a call that meets an expired session is made once, in a new one', async () => {
  const { url, forget } = await serveShop('sessions');
  const { call, reaches } = await withApps({ MCP_SERVERS: { shop: { url, headers: { Authorization: TOKEN } } } });
  await reaches('shop', 'connected');
  forget();
  // A second `learn` of the same name would fail.
  expect(await call('mcp__shop__learn', { name: 'refund' })).toContain('Learned');
});

test('changes are still followed after a proxy cuts the stream', async () => {
  const { url, cut, learn } = await serveShop('stateless');
  const { toolsOf, reaches } = await withApps({ MCP_SERVERS: { shop: { url, headers: { Authorization: TOKEN } } } });
  await reaches('shop', 'connected');
  cut();
  for (const name of ['first', 'second', 'third']) {
    learn(name);
    await expect.poll(() => toolsOf('shop')).toContain(`mcp__shop__${name}`);
  }
});

test('over HTTP no program is set or removed, and no private address is added', async () => {
  const { url } = await serveShop('stateless');
  const local = { url, headers: { Authorization: TOKEN } };
  const { beckon, reaches } = await withApps({ MCP_SERVERS: { shop, local } });
  for (const body of [shop, { url, ...shop }, { url }, { url: 'file:///x' }, { url, headers: { a: 'b\nc' } }]) {
    expect((await beckon.api('POST', '/v1/dashboard/mcp-servers', { name: 'other', ...body })).status).toBe(400);
  }
  expect((await beckon.api('PUT', '/api/settings', { text_settings: { MCP_SERVERS: '{}' } })).status).toBe(400);
  expect((await beckon.api('DELETE', '/v1/dashboard/mcp-servers/shop')).status).toBe(400);
  expect((await beckon.api('DELETE', '/v1/dashboard/mcp-servers/other')).status).toBe(404);
  await reaches('local', 'connected');
});

test('visitors can be granted only a tool that is marked public, and never one that reads mail', async () => {
  const { beckon, reaches } = await withApps({ MCP_SERVERS: { shop }, PUBLIC_TOOLS: ['mcp__shop__read_inbox'] });
  await reaches('shop', 'connected');
  const grant = async (tool) =>
    (await beckon.api('POST', '/v1/dashboard/bots', { name: 'Shop', visitor_tools: [tool] })).status;
  const mark = async (tool, on) =>
    (await beckon.api('PATCH', `/v1/dashboard/connected-tools/${tool}`, { public: on })).status;
  const order = 'mcp__shop__find_order';
  expect([await grant(order), await mark(order, true), await grant(order)]).toEqual([400, 200, 201]);
  expect([await mark(order, false), await grant(order)]).toEqual([200, 400]);
  expect([await grant('mcp__shop__read_inbox'), await mark('mcp__shop__read_inbox', true)]).toEqual([400, 400]);
  expect(await mark('get_current_time', true)).toBe(404);
});

test('the command adds, lists and removes servers while Beckon runs', async () => {
  const { beckon, reaches, call } = await withApps();
  async function mcp(...args) {
    const run = spawnBeckon(beckon.user, ['mcp', ...args]);
    return `${await run.exited} ${run.output}`;
  }
  expect(await mcp('add', 'shop', '-e', 'SHOP_KEY=a=b', '--', process.execPath, '--no-warnings', program)).toMatch(
    /^0 Added/,
  );
  await reaches('shop', 'connected');
  expect(await call('mcp__shop__process')).toContain('SHOP_KEY');
  expect(await mcp('add', 'shop', 'other')).toMatch(/^1 .*exists already/);
  expect(await mcp('list')).toBe(`0 shop\tstdio\t${process.execPath}\n`);
  expect(await mcp('remove', 'shop')).toMatch(/^0 Removed/);
  await reaches('shop', undefined);
});
