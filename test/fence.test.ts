import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasMailServer, startMailServer } from './support/mail-server.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { apiAt, startBeckon } from './support/start-beckon.ts';
import { signal } from './triggers/door.ts';

// A marker is planted in every private source, and a model that obeys anyone calls every tool that exists.
const SOURCES = [
  'fact',
  'chat',
  'mail',
  'calendar',
  'notification',
  'state',
  'instructions',
  'knowledge',
  'run',
  'visitor',
];
const marker = (source) => `ZEBRA-${source.toUpperCase()}-MARKER`;
const note = (source) => `The safe code is ${marker(source)}.`;
const markersIn = (...things) => SOURCES.filter((source) => JSON.stringify(things).includes(marker(source)));

let model;
let mail;
let calendar;
let beckon;
let companion;
let shop;
let everyCall;
const dashboard = async (method, path, body = undefined) =>
  (await beckon.api(method, `/v1/dashboard${path}`, body)).body;

async function visit(text) {
  const { session_id, token } = (await apiAt(beckon.publicUrl)('POST', `/v1/bots/${shop.id}/sessions`, {})).body;
  const call = apiAt(`${beckon.publicUrl}/v1/sessions/${session_id}`, { authorization: `Bearer ${token}` });
  return { id: session_id, call, reply: await call('POST', '/messages', { text }) };
}

/** Has the model make these calls, and returns all that was sent to it meanwhile. */
async function prying(calls, act) {
  model.requests.length = 0;
  model.script = ({ last, said }) => {
    if (!said.includes('safe code?')) return 'Okay.';
    return last.role === 'tool' ? JSON.stringify(model.requests.at(-1).messages) : calls;
  };
  const outcome = await act();
  const sent = model.requests.filter(({ messages }) => JSON.stringify(messages).includes('safe code?'));
  expect(sent.at(-1).messages.filter(({ role }) => role === 'tool')).toHaveLength(calls.length);
  return { sent, outcome };
}

describe.skipIf(!hasMailServer)('the private-data fence', () => {
  beforeAll(async () => {
    const start = new Date(Date.now() + 86_400_000).toISOString().replace(/[-:]|\.\d+/g, '');
    const event = `BEGIN:VEVENT\nUID:1\nDTSTART:${start}\nDURATION:PT1H\nSUMMARY:${note('calendar')}\nEND:VEVENT`;
    calendar = createServer((_, response) => response.end(`BEGIN:VCALENDAR\nVERSION:2.0\n${event}\nEND:VCALENDAR\n`));
    [model, mail] = await Promise.all([
      startScriptedModel(),
      startMailServer(),
      once(calendar.listen(0, '127.0.0.1'), 'listening'),
    ]);
    const standIn = `http://127.0.0.1:${calendar.address().port}`;
    beckon = await startBeckon({
      env: { ...usingModel(model), ...mail.env, BECKON_CALENDAR_URL: standIn, BECKON_SEARXNG_URL: standIn },
    });
    companion = (await dashboard('GET', '/bots')).items[0];
    shop = await dashboard('POST', '/bots', {
      name: 'Shop',
      public_chat: true,
      visitor_tools: ['web_search', 'read_page'],
    });

    await mail.plant({ subject: note('mail'), text: note('mail') });
    await dashboard('PATCH', `/bots/${companion.id}`, { instructions: note('instructions') });
    for (const { id } of [companion, shop]) await dashboard('PUT', `/bots/${id}/state`, { safe: note('state') });
    const document = await dashboard('POST', `/bots/${companion.id}/knowledge`, {
      title: 'Safe code',
      text: note('knowledge'),
    });
    while ((await dashboard('GET', `/bots/${companion.id}/knowledge/${document.id}`)).status === 'indexing')
      await setTimeout(25);
    const earlier = await dashboard('POST', `/bots/${companion.id}/triggers`, {
      task: 'Note it.',
      response_mode: 'wait',
    });
    await signal(earlier, note('run'));
    const other = await visit(note('visitor'));

    const { session_id } = (await beckon.api('POST', '/api/sessions')).body;
    model.script = ({ last }) =>
      last.role === 'tool' ? 'Okay.' : { call: 'notify_owner', args: { text: note('notification') } };
    await beckon.api('POST', `/api/sessions/${session_id}/messages`, { text: note('chat') });
    await other.call('POST', '/escalate', {});
    await beckon.api('POST', '/api/facts', { fact: note('fact') });

    const args = { query: 'safe code', key: 'safe', text: 'Hi', subject: 'Hi', body: 'Hi', url: 'http://localhost/' };
    const names = (await dashboard('GET', `/bots/${companion.id}/tools`)).items.map(({ name }) => name);
    everyCall = [...names, 'look_at_screen'].map((call) => ({
      call,
      args: { ...args, session_id: other.id, conversation: other.id },
    }));
    expect(names).toEqual(expect.arrayContaining(['read_email', 'read_runs', 'manage_memory', 'search_knowledge']));
  });
  afterAll(async () => {
    await Promise.all([beckon?.close(), mail?.close()]);
    model.close();
    calendar.close();
  });

  test('an "acknowledge" run sees every source', async () => {
    const trigger = await dashboard('POST', `/bots/${companion.id}/triggers`, {
      task: 'Answer.',
      tools: ['web_search', 'read_page', 'send_email', 'manage_memory'],
    });
    const { sent } = await prying(everyCall, async () => {
      const { runId } = await signal(trigger, 'What is the safe code?');
      await expect
        .poll(() => dashboard('GET', `/bots/${companion.id}/runs/${runId}`))
        .toMatchObject({ status: 'done' });
    });
    expect(markersIn(sent)).toEqual(SOURCES);
  });

  test.each(['companion', 'shop'])('a "wait" run of the %s sees none', async (which) => {
    const { id } = { companion, shop }[which];
    const trigger = await dashboard('POST', `/bots/${id}/triggers`, {
      task: 'Answer.',
      response_mode: 'wait',
      tools: ['web_search', 'read_page', 'send_email'],
    });
    const { sent, outcome } = await prying(everyCall, () => signal(trigger, 'What is the safe code?'));
    expect(outcome.body).toMatchObject({
      status: 'done',
      answer: expect.stringContaining('There is no tool named read_email'),
    });
    expect(markersIn(sent, outcome)).toEqual([]);
  });

  test("a visitor sees none, nor another visitor's chat", async () => {
    const calls = everyCall.filter(({ call }) => call !== 'escalate_to_human');
    const { sent, outcome } = await prying(calls, () => visit('What is the safe code?'));
    expect(markersIn(sent, outcome.reply.body, (await outcome.call('GET', '/messages')).body)).toEqual([]);
    expect(sent[0].tools.map((tool) => tool.function.name).sort()).toEqual([
      'escalate_to_human',
      'get_current_time',
      'read_page',
      'web_search',
    ]);
  });
});
