import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { actionTool } from '../../src/apps/actions/action-tool.ts';
import { loadSchemaCompiler } from '../../src/apps/actions/load-schema-compiler.ts';
import { createAddressGuard } from '../../src/net/address-guard.ts';
import { createGuardedHttp } from '../../src/net/guarded-http.ts';
import { startSite, withTools } from './with-tools.ts';

const [crm, other, unlisted] = [await startSite(), await startSite(), await startSite()];
const { beckon, model, use, dashboard, companion } = await withTools({
  BECKON_PRIVATE_TARGETS: `${crm.host},${other.host}`,
});
const TOKEN = 'sk/9f8e7d6c5b4a+Zq';
const actions = `/bots/${companion}/actions`;
const order = {
  name: 'update_order',
  description: 'Updates an order.',
  method: 'POST',
  url: `${crm.url}/orders/{id}?source=beckon`,
  parameters: {
    type: 'object',
    properties: { id: { type: 'string' }, status: { enum: ['late', 'sent'] }, tags: { type: 'array' } },
  },
  secret_headers: { Authorization: `Bearer ${TOKEN}` },
};

async function define(change = {}, path = actions) {
  const { status, body } = await dashboard('POST', path, { ...order, ...change });
  expect(status).toBe(201);
  onTestFinished(() => dashboard('DELETE', `${path}/${body.id}`));
  return `${path}/${body.id}`;
}

beforeEach(() => {
  crm.requests.length = 0;
  other.requests.length = 0;
  crm.answer = (_request, response) => response.end('{"ok":true}');
});

test('an action is stored, listed, changed and deleted, and never shows its secrets', async () => {
  const path = await define();
  const changed = await dashboard('PATCH', path, { description: 'Changes an order.' });
  expect(changed.body).toMatchObject({ description: 'Changes an order.', secret_header_names: ['Authorization'] });
  expect((await dashboard('GET', actions)).body).toEqual({ items: [changed.body], next_cursor: null });
  expect(JSON.stringify(changed.body)).not.toContain(TOKEN);
  expect((await dashboard('POST', actions, order)).status).toBe(409);
  expect((await dashboard('DELETE', path)).status).toBe(200);
  expect((await dashboard('GET', path)).status).toBe(404);
  expect((await dashboard('POST', '/bots/bot_none/actions', order)).status).toBe(404);
  expect(await use('update_order', { id: '1' })).toContain('no tool named');
  const files = readdirSync(beckon.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(TOKEN))).toEqual([]);
});

test('placeholders stay text, the rest is the JSON body, and undeclared arguments go nowhere', async () => {
  await define();
  const args = { id: 'a/b?c=d#é', status: 'late', url: other.url, headers: { Authorization: 'x' } };
  expect(await use('update_order', args)).toBe('HTTP 200\n{"ok":true}');
  expect(crm.requests).toMatchObject([
    {
      url: '/orders/a%2Fb%3Fc%3Dd%23%C3%A9?source=beckon',
      body: '{"status":"late"}',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
    },
  ]);
});

test('a GET takes the rest as its query, and cannot repeat a key that the owner fixed', async () => {
  await define({ method: 'get', url: `${crm.url}/orders?source=beckon`, parameters: { type: 'object' } });
  await use('update_order', { q: 'a&b=c', tags: ['x', 2], source: 'other', none: null });
  expect(crm.requests).toMatchObject([{ method: 'GET', url: '/orders?source=beckon&q=a%26b%3Dc&tags=x&tags=2' }]);
});

test.each([
  [{ status: 'late' }, "required property 'id'"],
  [{ id: '1', status: 'lost' }, 'late, sent'],
  [{ id: '..' }, 'not a relative path'],
  [{ id: '../admin' }, 'not a relative path'],
  [{ id: '' }, 'must not be empty'],
])('the arguments %j make no call', async (args, reason) => {
  await define();
  expect(await use('update_order', args)).toContain(reason);
  expect(crm.requests).toEqual([]);
});

test('a pattern that would take for ever is stopped', async () => {
  await define({ parameters: { properties: { id: { type: 'string', pattern: '^(a+)+$' } } } });
  expect(await use('update_order', { id: `${'a'.repeat(60)}!` })).toContain('was not run');
});

test.each([
  [{ name: 'send_email' }, 'own tools'],
  [{ name: 'get_current_time' }, 'own tools'],
  [{ name: 'two words' }, 'name'],
  [{ url: 'https://{id}.example.test/' }, 'placeholders only'],
  [{ url: `${crm.url}{id}` }, 'placeholders only'],
  [{ url: `${crm.url}/?{id}=1` }, 'placeholders only'],
  [{ url: `${crm.url}/{nothing}` }, 'nothing'],
  [{ url: `${unlisted.url}/` }, 'BECKON_PRIVATE_TARGETS'],
  [{ parameters: { id: 'string' } }, 'JSON Schema'],
  [{ parameters: { type: 'object', properties: { id: { type: 'text' } } } }, 'parameters'],
  [{ parameters: { properties: { id: { $ref: `${unlisted.url}/schema` } } } }, 'parameters'],
  [{ secret_headers: { Host: 'elsewhere' } }, 'secret_headers'],
  [{ secret_headers: { Key: `${TOKEN}\r\nOther: 1` } }, 'one line'],
])('the definition %j is a 400', async (change, reason) => {
  const { status, body } = await dashboard('POST', actions, { ...order, ...change });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(reason)]);
  expect(body.detail).not.toContain(TOKEN);
  expect(unlisted.requests).toEqual([]);
});

test.each([200, 401])(
  'a secret that the service echoes with a %i reaches neither the model nor the log',
  async (status) => {
    await define();
    const spellings = [
      TOKEN,
      encodeURIComponent(TOKEN),
      TOKEN.replace('/', '\\/').replace('+', '\\u002B'),
      btoa(TOKEN),
    ];
    crm.answer = (_request, response) => response.writeHead(status).end(`Got ${spellings.join(' ')}`);
    expect(await use('update_order', { id: '1' })).toContain('Got [hidden]');
    expect(JSON.stringify(model.requests) + beckon.output()).not.toMatch(/9f8e7d6c5b4a|c2svOWY4/);
  },
);

test('a redirect is not followed', async () => {
  await define();
  crm.answer = (_request, response) => response.writeHead(307, { location: other.url }).end();
  expect(await use('update_order', { id: '1' })).toContain('redirected elsewhere (HTTP 307)');
  expect(other.requests).toEqual([]);
});

test('secrets stay through a change of path, and are dropped with a change of host', async () => {
  const path = await define();
  await dashboard('PATCH', path, { url: `${crm.url}/v2/{id}`, secret_headers: { Authorization: '', Team: 'blue' } });
  await use('update_order', { id: '1' });
  expect(crm.requests[0].headers).toMatchObject({ authorization: `Bearer ${TOKEN}`, team: 'blue' });
  const moved = { url: `${other.url}/{id}` };
  expect((await dashboard('PATCH', path, { ...moved, secret_headers: { Authorization: '' } })).status).toBe(400);
  expect((await dashboard('PATCH', path, moved)).body.secret_header_names).toEqual([]);
  await use('update_order', { id: '1' });
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test('a failing or endless service costs a sentence or a cut reply', async () => {
  await define();
  crm.answer = (_request, response) => response.writeHead(429, { 'content-type': 'text/html' }).end('<h1>Slow</h1>');
  expect(await use('update_order', { id: '1' })).toMatch(/limiting requests, so try again later \(HTTP 429\)\.$/);
  crm.answer = (request) => request.socket.destroy();
  expect(await use('update_order', { id: '1' })).toContain('may or may not have acted');
  crm.answer = (_request, response) => response.write('x'.repeat(1_000_000));
  expect(await use('update_order', { id: '1' })).toMatch(/^HTTP 200\nx{100,12000}\n\[The rest is cut off/);
});

test("an action is its own bot's tool, and the visitors' grant follows its name", async () => {
  const bot = `/bots/${(await dashboard('POST', '/bots', { name: 'Shop' })).body.id}`;
  const path = await define({}, `${bot}/actions`);
  expect(await use('update_order', { id: '1' })).toContain('no tool named');
  expect((await dashboard('GET', path.replace(`${bot}/actions`, actions))).status).toBe(404);
  expect((await dashboard('PATCH', bot, { visitor_tools: ['update_order'] })).status).toBe(200);
  await dashboard('PATCH', path, { name: 'change_order' });
  expect((await dashboard('GET', bot)).body.visitor_tools).toEqual(['change_order']);
  await dashboard('DELETE', path);
  expect((await dashboard('GET', bot)).body.visitor_tools).toEqual([]);
});

test('a parameter bound to the visitor is hidden from the model, and needs a verified visitor', async () => {
  const http = createGuardedHttp(createAddressGuard([crm.host]));
  onTestFinished(http.close);
  const properties = { id: { type: 'string' }, email: { type: 'string' } };
  const parameters = { type: 'object', properties, required: ['email'], additionalProperties: true };
  const scope = { audience: 'visitor', bot: { id: 'bot', companion: false } };
  const action = { ...order, method: 'GET', parameters, visitor_parameters: { email: 'email' } };
  const tool = actionTool(action, scope, http, await loadSchemaCompiler());
  expect(JSON.stringify(tool.parameters)).not.toContain('email');

  const args = tool.parse({ id: '7', email: 'bob@example.test', Email: 'bob@example.test' });
  expect(tool.intent(args)).toBe('run update order with id 7');
  for (const visitor of [undefined, { id: '1' }]) {
    expect(() => tool.run(args, { scope: { ...scope, visitor } })).toThrow('signed-in visitor');
  }
  await tool.run(args, { scope: { ...scope, visitor: { email: 'ann@example.test' } } });
  expect(crm.requests).toMatchObject([{ url: '/orders/7?source=beckon&email=ann%40example.test' }]);
});
