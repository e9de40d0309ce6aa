import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectAccessible } from './support/axe.ts';
import { browserForTest, chromiumPath, openPage } from './support/browser.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { apiAt, startBeckon } from './support/start-beckon.ts';

let model;
let beckon;
let operations;

beforeAll(async () => {
  model = await startScriptedModel();
  // Every address that the server could call is the scripted model's, and no browser can be opened.
  beckon = await startBeckon({
    env: {
      ...usingModel(model),
      BECKON_SEARXNG_URL: model.url,
      BECKON_PRIVATE_TARGETS: new URL(model.url).host,
      SSH_CONNECTION: 'test',
    },
  });
  const { paths } = await beckon.get('/openapi.json');
  operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});

test('every route has a summary, and every summary a route', () => {
  const listed = readFileSync(new URL('../assets/api-summaries.txt', import.meta.url), 'utf8').match(/^[A-Z]+ \S+/gm);
  expect(operations.map(({ method, path }) => `${method} ${path.replace(/\{(\w+)\}/g, ':$1')}`).sort()).toEqual(
    listed.sort(),
  );
});

/** One of everything, so that bad input gets past the 404. */
async function furnish() {
  const post = async (path, body) => (await beckon.api('POST', path, body)).body;
  const bot = await post('/v1/dashboard/bots', { name: 'Shop', public_chat: true, messages_per_minute: 10_000 });
  const under = `/v1/dashboard/bots/${bot.id}`;
  const trigger = await post(`${under}/triggers`, { task: 'Go.' });
  const visit = (await apiAt(beckon.publicUrl)('POST', `/v1/bots/${bot.id}/sessions`, {})).body;
  const action = { name: 'act', description: 'Acts.', url: model.url };
  return {
    token: visit.token,
    ids: {
      bots: bot.id,
      tid: trigger.id,
      sid: visit.session_id,
      aid: (await post(`${under}/actions`, action)).id,
      kid: (await post(`${under}/knowledge`, { title: 'T', text: 'Text.' })).id,
      run_id: (await post(`${under}/triggers/${trigger.id}/test`, {})).run_id,
      sessions: (await post('/api/sessions')).session_id,
      facts: (await post('/api/facts', { fact: 'I like figs.' })).id,
    },
  };
}

const ODD = [
  null,
  true,
  -1,
  0.5,
  1e308,
  '',
  ' ',
  '\0',
  '\ud800',
  '%',
  "' or 1=1 --",
  '../..',
  '__proto__',
  'x'.repeat(5000),
  [],
  [null],
  {},
  { a: {} },
];
const plausible = ({ type, enum: choices, anyOf }) =>
  choices?.[0] ?? (anyOf ? plausible(anyOf[0]) : ({ string: 'a', boolean: true, array: [], object: {} }[type] ?? 1));

test('no route answers generated bad input with a 500, and each refusal names its cause', async () => {
  const { ids, token } = await furnish();
  const faults = [];
  const odd = fc.oneof(fc.constantFrom(...ODD), fc.jsonValue({ maxDepth: 2 }));
  const deletesLast = operations.toSorted(
    (a, b) => (a.method === 'DELETE' ? 1e6 - a.path.length : 0) - (b.method === 'DELETE' ? 1e6 - b.path.length : 0),
  );
  for (const { method, path, servers, parameters, requestBody } of deletesLast.filter(
    ({ path }) => !path.endsWith('/events'),
  )) {
    const api = apiAt(servers[0].url === '/' ? beckon.url : beckon.publicUrl, { authorization: `Bearer ${token}` });
    const text = (value) => encodeURIComponent(String(JSON.stringify(value)).replace(/^"|"$/g, ''));
    const fill = (wrong) =>
      path.replace(/(\w*)\/\{(\w+)\}/g, (_, noun, name) => `${noun}/${wrong ?? ids[name] ?? ids[noun] ?? 'a'}`);
    const schema = requestBody?.content['application/json'].schema;
    const { properties = {}, required = [] } = schema?.anyOf?.[0] ?? schema ?? {};
    const sound = Object.fromEntries(required.map((name) => [name, plausible(properties[name])]));
    const values = [...ODD, ...(await fc.sample(odd, { numRuns: 4 }))];
    const requests = [
      ...values
        .map((value) => [fill(), method === 'GET' ? undefined : value])
        .slice(0, method === 'GET' ? 1 : undefined),
      ...(path.includes('{')
        ? ['%00', '%', 'x'.repeat(300), '1e9'].map((wrong) => [fill(wrong), schema && sound])
        : []),
      ...parameters
        .filter((one) => one.in === 'query')
        .flatMap(({ name }) => values.map((value) => [`${fill()}?${name}=${text(value)}`])),
      ...Object.keys(properties).flatMap((name) => values.map((value) => [fill(), { ...sound, [name]: value }])),
    ];
    for (const [url, body] of requests) {
      const reply = await api(method, url, body);
      const unexplained = reply.status >= 400 && !reply.body.detail;
      if (reply.status >= 500 || unexplained)
        faults.push(
          `${method} ${url.slice(0, 90)} ${JSON.stringify(body)?.slice(0, 80)}: ${reply.status} ${JSON.stringify(reply.body)}`,
        );
    }
  }
  expect(faults).toEqual([]);
});

test.skipIf(!chromiumPath)('/docs shows every call, and filters them', async () => {
  const { page } = await openPage(await browserForTest(), `${beckon.url}/docs`);
  await expect.poll(() => page.locator('details').count()).toBe(operations.length);
  await expectAccessible(page);
  await page.getByLabel('Filter').fill('post /api/ask');
  await page.locator('summary').click();
  expect(await page.locator('pre').first().textContent()).toContain('timeout_seconds?: number = 60');
});
