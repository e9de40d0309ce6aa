import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { startReceiver } from '../support/receiver.ts';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { apiAt, startBeckon } from '../support/start-beckon.ts';

/** Reads server-sent events until the test ends. */
export async function listen(url, headers = {}) {
  const request = get(url, { headers, agent: false });
  onTestFinished(() => void request.destroy());
  const [response] = await once(request, 'response');
  const stream = {
    response,
    events: [],
    ids: [],
    ended: false,
    of: (type) => stream.events.filter((event) => event.type === type),
    close: () => request.destroy(),
  };
  response.on('close', () => {
    stream.ended = true;
  });
  createInterface(response)
    .on('error', () => {})
    .on('line', (line) => {
      if (line.startsWith('id: ')) stream.ids.push(Number(line.slice(4)));
      if (line.startsWith('data: ')) stream.events.push(JSON.parse(line.slice(6)));
    });
  return stream;
}

/** Beckon with a scripted model and a receiver. The caller must `close()` it. */
export async function openShop(moreEnv = {}) {
  const [model, receiver] = await Promise.all([startScriptedModel(), startReceiver()]);
  const env = { ...usingModel(model), BECKON_PRIVATE_TARGETS: receiver.target, ...moreEnv };
  const first = await startBeckon({ env });
  function withDatabase(work) {
    const db = new Sqlite(join(first.home, 'beckon.db'));
    try {
      return work(db);
    } finally {
      db.close();
    }
  }
  const shop = {
    model,
    receiver,
    beckon: first,
    owner: (method, path, body = undefined) => shop.beckon.api(method, `/v1/dashboard${path}`, body),
    get: async (path) => (await shop.owner('GET', path)).body,
    outside: (method, path, body = undefined, headers = {}) =>
      apiAt(shop.beckon.publicUrl)(method, path, body, headers),

    async bot(fields = {}) {
      const defaults = { name: 'Shop', public_chat: true, handoff_webhook_url: `${receiver.url}/hook` };
      return (await shop.owner('POST', '/bots', { ...defaults, ...fields })).body;
    },

    async visit(bot, identity = undefined) {
      const { session_id: id, token } = (await shop.outside('POST', `/v1/bots/${bot.id}/sessions`, identity)).body;
      const auth = { authorization: `Bearer ${token}` };
      const call = (method, path, body = undefined, headers = {}) =>
        shop.outside(method, `/v1/sessions/${id}${path}`, body, { ...auth, ...headers });
      return {
        id,
        auth,
        call,
        say: async (text, client_id = undefined) => (await call('POST', '/messages', { text, client_id })).body,
        escalate: () => call('POST', '/escalate'),
        /** As an operator. */
        operate: (action, body = undefined) => shop.owner('POST', `/sessions/${id}/${action}`, body),
        lines: async () => (await call('GET', '/messages')).body.items.map(({ role, text }) => `${role}: ${text}`),
        listen: (headers = {}) => listen(`${shop.beckon.publicUrl}/v1/sessions/${id}/events`, { ...auth, ...headers }),
        events: () => receiver.about(id).map(({ body }) => body.event),
        deliveries: async () => (await shop.get(`/bots/${bot.id}/deliveries?session_id=${id}`)).items.reverse(),
      };
    },

    notifications: async (pattern) =>
      (await shop.get('/notifications?limit=1000')).items.filter(({ text }) => pattern.test(text)),

    /** For making time pass: changes rows beside the running server. */
    sql: (statements) => withDatabase((db) => void db.exec(`BEGIN IMMEDIATE; ${statements}; COMMIT`)),
    rows: (query) => withDatabase((db) => db.prepare(query).all()),

    async crashAndRestart(changedEnv = {}) {
      await shop.beckon.stop('SIGKILL');
      shop.beckon = await startBeckon({ env: { ...env, ...changedEnv }, user: first.user });
    },

    async close() {
      await shop.beckon.stop();
      await first.close();
      model.close();
      receiver.close();
    },
  };
  return shop;
}
