import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { startReceiver } from '../support/receiver.ts';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { apiAt, startBeckon } from '../support/start-beckon.ts';
import { queryStored } from '../support/stored.ts';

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
  const shop = {
    model,
    receiver,
    env,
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
      return shop.visitorAt(undefined, { bot, id, auth });
    },

    /** A visitor whose own calls go to this node. */
    visitorAt(node, { bot, id, auth }) {
      const base = () => `${(node ?? shop.beckon).publicUrl}/v1/sessions/${id}`;
      const call = (method, path, body = undefined, headers = {}) => apiAt(base(), auth)(method, path, body, headers);
      return {
        bot,
        id,
        auth,
        call,
        say: async (text, client_id = undefined) => (await call('POST', '/messages', { text, client_id })).body,
        escalate: () => call('POST', '/escalate'),
        /** As an operator. */
        operate: (action, body = undefined) => shop.owner('POST', `/sessions/${id}/${action}`, body),
        lines: async () => (await call('GET', '/messages')).body.items.map(({ role, text }) => `${role}: ${text}`),
        listen: (headers = {}) => listen(`${base()}/events`, { ...auth, ...headers }),
        events: () => receiver.about(id).map(({ body }) => body.event),
        deliveries: async () => (await shop.get(`/bots/${bot.id}/deliveries?session_id=${id}`)).items.reverse(),
      };
    },

    notifications: async (pattern) =>
      (await shop.get('/notifications?limit=1000')).items.filter(({ text }) => pattern.test(text)),

    /** Reads or changes rows beside the running server, as for making time pass. */
    rows: (statement, ...values) => queryStored(first, statement, ...values),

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
