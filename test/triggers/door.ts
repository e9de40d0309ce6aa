import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { jobTable } from '../../src/queue/job-table.ts';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { startBeckon } from '../support/start-beckon.ts';
import { queryStored, withStored } from '../support/stored.ts';

export const never = new Promise(() => {});
export const SEPARATOR = '\n\nПодія (тіло вебхука):\n';
export const bodyOf = ({ said }) => said.split(SEPARATOR)[1];
export const sign = (secret, body) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

/** A model that makes these calls, and then answers with the last one's result. */
export const calling =
  (...calls) =>
  ({ last }) =>
    last.role === 'tool' ? last.content : calls;

export async function signal(trigger, body = '{}', headers = {}) {
  const response = await fetch(trigger.url, {
    method: 'POST',
    body,
    headers: { 'x-hook-signature': sign(trigger.secret, body), ...headers },
  });
  return { status: response.status, body: await response.json(), runId: response.headers.get('x-run-id') };
}

/** One Beckon, a scripted model and the owner's own server for a file of tests, each of which gets a new bot. */
export function openDoor(env = {}) {
  const door = {
    /** What the owner's server has been sent. */
    received: [],
    api: (method, path, body, headers) => door.beckon.api(method, `/v1/dashboard${path}`, body, headers),
    /** Under the test's bot. */
    call: (method, path, body, headers) => door.api(method, `/bots/${door.botId}${path}`, body, headers),
    get: async (path) => (await door.call('GET', path)).body,
    list: async (path) => (await door.api('GET', path)).body.items,
    approvals: async () => (await door.list('/approvals?limit=1000')).filter(({ bot_id }) => bot_id === door.botId),
    notified: async (words) => (await door.list('/notifications')).filter(({ text }) => text.includes(words)),
    async trigger(fields = {}) {
      const { status, body } = await door.call('POST', '/triggers', { name: 'CRM', task: 'Handle it.', ...fields });
      expect(status, JSON.stringify(body)).toBe(201);
      return body;
    },
    async reach({ runId }, status) {
      await expect.poll(() => door.get(`/runs/${runId}`)).toMatchObject({ status });
      return door.get(`/runs/${runId}`);
    },
    /** Gives the bot the outward tool `update_crm`. */
    async addAction() {
      const parameters = { type: 'object', properties: { note: { type: 'string' } } };
      const action = { name: 'update_crm', description: 'Updates the CRM.', method: 'POST', url: door.url, parameters };
      const { status, body } = await door.call('POST', '/actions', action);
      expect(status, JSON.stringify(body)).toBe(201);
    },
    sql: async (statement, ...values) => (await queryStored(door.beckon, statement, ...values))[0],
    /** Makes a job due now. */
    hurry: (queue, key) => withStored(door.beckon, (db) => jobTable.request(db, queue, key, 0)),
    /** Kills the process, and starts another on the same files. Triggers' addresses change with its port. */
    async crash(whileDown = () => {}) {
      await door.beckon.stop('SIGKILL');
      await whileDown();
      door.beckon = await startBeckon({ env: door.settings, user: first.user });
    },
  };
  let shop = 0;
  let model;
  let first;
  const server = createServer(async (request, response) => {
    door.received.push({ headers: request.headers, body: await text(request) });
    response.end(await door.respond(response));
  });

  beforeAll(async () => {
    model = await startScriptedModel((request) => {
      // An earlier test's last run may still be on its way.
      if (Number(/Shop (\d+)/.exec(request.messages[0].content)?.[1]) < shop) return never;
      door.model.requests.push(request);
      return door.model.script(request);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${server.address().port}`;
    door.url = `http://${address}/`;
    door.settings = { ...usingModel(model), BECKON_PRIVATE_TARGETS: address, ...env };
    first = await startBeckon({ env: door.settings });
    door.beckon = first;
  });
  beforeEach(async () => {
    if (door.botId) await door.call('DELETE', '');
    door.botId = (await door.api('POST', '/bots', { name: 'Shop', instructions: `Shop ${++shop}` })).body.id;
    door.model = { script: () => 'Done.', requests: [] };
    door.received.length = 0;
    door.respond = () => 'Updated.';
  });
  afterAll(async () => {
    model.close();
    server.close();
    server.closeAllConnections();
    await door.beckon?.close();
    await first?.close();
  });
  return door;
}
