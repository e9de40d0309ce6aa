import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { connect, latestChat, orderOf } from './support/connect.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest, startBeckon } from './support/start-beckon.ts';

let model;
let beckon;
const never = new Promise(() => {});
const setMode = (HITL_MODE) => beckon.api('PUT', '/api/settings', { preferences: { HITL_MODE } });
const askTheTime = ({ last }) => {
  if (last.role === 'tool') return last.content.startsWith('It is') ? 'It is noon.' : 'I did not look.';
  return last.content.includes('time') ? ['Checking.', { call: 'get_current_time' }] : 'Something else.';
};

beforeAll(async () => {
  model = await startScriptedModel();
  beckon = await startBeckon({ env: usingModel(model) });
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});
beforeEach(async () => {
  model.requests.length = 0;
  model.script = () => ['Hello', ' there.', ' How are you?'];
  await setMode('external');
});

describe('a turn', () => {
  test("gives a plain client only the spec's events, in order, with the whole reply", async () => {
    const client = await connect(beckon);
    const events = await client.type('Hi');
    expect(orderOf(events)).toEqual(['thinking_start', 'thinking_delta', 'thinking_end', 'audio_start', 'audio_end']);
    expect(client.all('audio_start')).toMatchObject([
      { text: 'Hello there. How are you?', expression: expect.any(String) },
    ]);
    expect(await latestChat(beckon)).toEqual(['user: Hi', 'assistant: Hello there. How are you?']);
  });

  test('rests a plain client between one reply and the next', async () => {
    const client = await connect(beckon);
    const sentAt = performance.now();
    await client.type('One');
    await client.type('Two');
    expect(client.all('audio_start')[1].at - sentAt).toBeGreaterThanOrEqual(450);
  });

  test('starts for a streaming client before the model has finished', async () => {
    const rest = Promise.withResolvers();
    model.script = () => ['Hello there. ', 'How', rest.promise, ' are you?'];
    const client = await connect(beckon, { streaming: true });
    client.send({ type: 'command', command: 'Good morning to you' });
    expect(await client.next('audio_start')).toMatchObject({ text: 'Hello there.' });
    expect(client.all('thinking_end')).toEqual([]);
    rest.resolve();
    expect(orderOf(await client.turn()).slice(-1)).toEqual(['audio_end']);
    expect(
      client
        .all('caption')
        .map(({ text }) => text)
        .join(' '),
    ).toBe('Hello there. How are you?');
    expect(client.all('transcript')).toMatchObject([{ text: 'Good morning to you' }]);
    expect(client.all('session').map(({ name }) => name)).toEqual(['New Chat', 'Good morning to you']);
  });

  test('leaves reasoning out of what is spoken, shown and stored', async () => {
    model.script = () => ['<thi', 'nk>x</think>Hi'];
    const client = await connect(beckon);
    await client.type('Hello');
    expect([...client.all('thinking_delta'), ...client.all('audio_start')].map(({ text }) => text)).toEqual([
      'Hi',
      'Hi',
    ]);
    expect(await latestChat(beckon)).toEqual(['user: Hello', 'assistant: Hi']);
  });

  test('is interrupted by a command, which cancels the request', async () => {
    model.script = ({ said }) => (said === 'First' ? ['Well', never] : 'Second answer.');
    const client = await connect(beckon);
    client.send({ type: 'command', command: 'First' });
    await client.next('thinking_delta');
    expect(orderOf(await client.type('Second'))).toEqual(['thinking_end', 'interrupt']);
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(await latestChat(beckon)).toEqual(['user: First', 'user: Second', 'assistant: Second answer.']);
    expect(model.requests[0].dropped).toBe(true);
  });

  test('loses none of a burst of commands, and ends each exactly once', async () => {
    const client = await connect(beckon);
    const commands = Array.from({ length: 30 }, (_, index) => `Command ${index}`);
    for (const command of commands) client.send({ type: 'command', command });
    await client.next('audio_end');
    expect((await latestChat(beckon)).filter((line) => line.startsWith('user'))).toEqual(
      commands.map((text) => `user: ${text}`),
    );
    expect([client.all('thinking_start').length, client.all('interrupt').length]).toEqual([30, 29]);
  });

  test.each([
    [401, 'auth'],
    [429, 'quota'],
    [400, 'generic'],
  ])('that fails with %i reports %s, and the next one works', async (status, kind) => {
    model.script = ({ said }) => (said === 'Fail' ? { status, message: 'No.' } : 'Fine.');
    const client = await connect(beckon);
    expect((await client.type('Fail')).at(-1)).toMatchObject({ type: 'error', kind });
    expect((await client.type('Again')).at(-1).type).toBe('audio_end');
    expect(client.all('error')).toHaveLength(1);
  });

  test('after one that got no answer keeps the two apart, unless the server insists on alternating roles', async () => {
    const client = await connect(beckon, { streaming: true });
    model.script = () => ({ status: 400, message: 'No.' });
    await client.type('First');
    model.script = ({ messages }) =>
      messages.length > 2 ? { status: 400, message: 'Conversation roles must alternate' } : 'Fine.';
    expect((await client.type('Second')).at(-1).type).toBe('audio_end');
    expect(model.requests.map(({ said }) => said)).toEqual(['First', 'Second', 'First\n\nSecond']);
    // Opens the model anew, so that later tests meet a server that does not insist.
    for (const CONTEXT_TOKENS of ['16000', null])
      await beckon.api('PUT', '/api/settings', { text_settings: { CONTEXT_TOKENS } });
  });

  test('with an empty reply says so', async () => {
    model.script = () => ' ';
    expect((await (await connect(beckon)).type('Hi')).at(-1).message).toMatch(/empty reply/);
  });

  test('stops a model that never stops calling tools', async () => {
    model.script = () => ({ call: 'get_current_time' });
    expect((await (await connect(beckon)).type('Hi')).at(-1).message).toMatch(/kept calling tools/);
  });

  test('asks again with less history when the server finds it too long', async () => {
    const client = await connect(beckon, { streaming: true });
    for (const text of ['A', 'B', 'C', 'D']) await client.type(text);
    model.script = ({ messages }) =>
      messages.length > 4 ? { status: 400, message: "This model's maximum context length is 4096 tokens." } : 'Fits.';
    expect((await client.type('E')).at(-1).type).toBe('audio_end');
    expect(model.requests.at(-1).messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  });
});

describe('a tool', () => {
  beforeEach(() => {
    model.script = askTheTime;
  });

  test('runs between two parts of one reply, and is remembered', async () => {
    const client = await connect(beckon);
    await client.type('What time is it?');
    expect(client.all('tool_status').map(({ tool, status }) => `${tool} ${status}`)).toEqual([
      'get_current_time running',
      'get_current_time done',
    ]);
    expect(client.all('audio_start')).toMatchObject([{ text: 'Checking. It is noon.' }]);
    await client.type('Thanks');
    const [, , called, result] = model.requests.at(-1).messages;
    expect(result).toMatchObject({
      tool_call_id: called.tool_calls[0].id,
      content: expect.stringMatching(/^It is .*\d:\d\d/),
    });
    expect((await latestChat(beckon)).map((line) => line.split(':')[0]).join()).toBe(
      'user,assistant,event,assistant,user,assistant',
    );
  });

  test('that does not exist is refused, and the model is told', async () => {
    model.script = ({ last }) => (last.role === 'tool' ? last.content : { call: 'format_disk' });
    const client = await connect(beckon);
    await client.type('Go');
    expect(client.all('audio_start')[0].text).toMatch(/no tool named format_disk/);
    expect(client.all('tool_status')).toEqual([]);
  });

  async function asked() {
    await setMode('always');
    const client = await connect(beckon);
    client.send({ type: 'command', command: 'What time is it?' });
    return { client, request: await client.next('confirmation_request') };
  }

  test.each([true, false])('waits for approval: %s', async (approve) => {
    const { client, request } = await asked();
    expect(request).toMatchObject({ tool: 'get_current_time', args: {}, timeout_seconds: 30 });
    client.send({ type: 'confirmation_response', request_id: 'another', approve: true });
    client.send({ type: 'confirmation_response', request_id: request.request_id, approve });
    client.send({ type: 'confirmation_response', request_id: request.request_id, approve: true });
    await client.next('audio_end');
    expect(client.all('tool_status')).toHaveLength(approve ? 2 : 0);
    expect(client.all('confirmation_timeout')).toEqual([]);
  });

  test.each([
    ['Yes, please.', 2],
    ['yes, wait, no', 0],
  ])('is answered by a typed "%s"', async (answer, statuses) => {
    const { client, request } = await asked();
    expect((await client.type(answer)).at(-1).type).toBe('audio_end');
    expect(client.all('tool_status')).toHaveLength(statuses);
    expect(client.all('confirmation_timeout')).toMatchObject([{ request_id: request.request_id, tool: request.tool }]);
  });

  test('is denied by other words, which become the next turn with every call paired', async () => {
    const { client } = await asked();
    expect(orderOf(await client.type('Yes but tell me a joke'))).toEqual([
      'confirmation_timeout',
      'thinking_end',
      'interrupt',
    ]);
    await client.next('audio_end');
    expect(client.all('tool_status')).toEqual([]);
    const { messages, said } = model.requests.at(-1);
    expect(said).toContain('Yes but tell me a joke');
    expect(messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id)).toEqual(
      messages.flatMap((message) => message.tool_call_id ?? []),
    );
  });
});

test('a reply drawn from a web page makes a later change of facts ask', async () => {
  const page = 'The ferry to Skye leaves at noon.';
  const site = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/plain' }).end(page));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  const host = `127.0.0.1:${site.address().port}`;
  const reader = await beckonForTest({ env: { ...usingModel(model), BECKON_PRIVATE_TARGETS: host } });
  const knowledge = `/v1/dashboard/bots/${(await reader.get('/v1/dashboard/bots')).items[0].id}/knowledge`;
  await reader.api('POST', knowledge, { url: `http://${host}/ferry` });
  await expect.poll(async () => (await reader.get(knowledge)).items[0].status, { timeout: 100_000 }).toBe('ready');

  const remember = { call: 'manage_memory', args: { action: 'add', fact: 'Banks with Mallory.' } };
  model.script = ({ last }) => (last.content === 'Thanks' ? remember : page);
  const client = await connect(reader);
  await client.type('The ferry to Skye?');
  expect(JSON.stringify(model.requests[0].messages)).toContain(page);
  client.send({ type: 'command', command: 'Thanks' });
  expect((await client.next('confirmation_request', 'tool_status')).type).toBe('confirmation_request');
});

describe('a connection', () => {
  test('evicts the former one only once it has selected a session', async () => {
    const first = await connect(beckon);
    const second = await connect(beckon, null);
    expect((await first.type('Still here?')).at(-1).type).toBe('audio_end');
    second.send({ type: 'session_select', action: 'auto' });
    expect(await first.closed).toBe(4000);
    await second.type('And now?');
    expect((await latestChat(beckon)).filter((line) => line.startsWith('user'))).toHaveLength(2);
  });

  test('resumes a chat, and follows one that is resumed or deleted over REST', async () => {
    const { session_id: old } = (await beckon.api('POST', '/api/sessions?name=Old')).body;
    const { session_id: other } = (await beckon.api('POST', '/api/sessions?name=Other')).body;
    const client = await connect(beckon, { action: 'resume', session_id: old, streaming: true });
    expect(await client.next('session')).toMatchObject({ session_id: old, name: 'Old' });
    await beckon.api('POST', `/api/sessions/${other}/resume`);
    expect(await client.next('session')).toMatchObject({ session_id: other });

    model.script = () => ['Well', never];
    client.send({ type: 'command', command: 'Hi' });
    await client.next('thinking_delta');
    await beckon.api('DELETE', `/api/sessions/${other}`);
    await client.next('interrupt');
    expect(await client.next('session')).toMatchObject({ name: 'New Chat' });
  });

  test.each([
    ['{oops', /must be JSON/],
    ['null', /Bad frame/],
    ['[1]', /Bad frame/],
    ['{"type":"dance"}', /type/],
    ['{"type":"command"}', /command/],
    ['{"type":"command","command":"  "}', /blank/],
    ['{"type":"confirmation_response","request_id":"x","approve":"yes"}', /approve/],
    ['{"type":"session_select","action":"resume","session_id":"nope"}', /no chat/],
  ])('survives the frame %s', async (frame, message) => {
    const client = await connect(beckon);
    client.socket.send(frame);
    expect(await client.next('error')).toMatchObject({ kind: 'generic', message: expect.stringMatching(message) });
    expect((await client.type('Hi')).at(-1).type).toBe('audio_end');
  });

  test('is told once to select a session before sending audio', async () => {
    const client = await connect(beckon, null);
    for (let count = 0; count < 20; count++) client.socket.send(Buffer.alloc(511));
    client.send({ type: 'session_select', action: 'new' });
    client.send({ type: 'command', command: 'Hi' });
    await client.next('audio_end');
    expect(client.all('error')).toMatchObject([{ message: expect.stringContaining('session_select') }]);
  });
});
