import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { startBeckon } from '../support/start-beckon.ts';

/** A web server for one test file. It records each request, and answers with whatever `site.answer` is. */
export async function startSite() {
  const site = { requests: [], answer: (_request, response) => response.end('ok'), host: '', url: '' };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    site.requests.push({ method, url, headers, body: await text(request) });
    site.answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  site.host = `127.0.0.1:${server.address().port}`;
  site.url = `http://${site.host}`;
  return site;
}

/** A Beckon for one test file. `use(name, args)` has its model call a tool, and returns what the model is told. */
export async function withTools(env = {}) {
  const model = await startScriptedModel();
  const beckon = await startBeckon({ env: { ...usingModel(model), BECKON_HITL_MODE: 'never', ...env } });
  afterAll(() => beckon.close().then(model.close));

  async function use(call, args = {}) {
    let result;
    model.script = ({ last, said }) => {
      if (said !== 'Use it.') return 'Okay.';
      if (last.role !== 'tool') return { call, args };
      result = last.content;
      return 'Done.';
    };
    const { session_id } = (await beckon.api('POST', '/api/sessions')).body;
    await beckon.api('POST', `/api/sessions/${session_id}/messages`, { text: 'Use it.' });
    return result;
  }

  const dashboard = (method, path, body) => beckon.api(method, `/v1/dashboard${path}`, body);
  const companion = (await dashboard('GET', '/bots')).body.items[0].id;
  const testConnection = async (service) => (await dashboard('POST', `/connections/${service}/test`)).body;
  const setCredentials = (credentials) => beckon.api('PUT', '/api/settings', { credentials });
  return { beckon, model, use, dashboard, companion, testConnection, setCredentials };
}
