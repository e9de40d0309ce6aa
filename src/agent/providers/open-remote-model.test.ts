import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { LLMock } from '@copilotkit/aimock';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DEFAULT_MODELS } from '../../settings/default-models.ts';
import { ModelError } from '../model-error.ts';
import { openRemoteModel } from './open-remote-model.ts';
import { SERVICES } from './services.ts';

const KEY = 'sk-test-0123456789abcdef';
const PROVIDERS = Object.keys(SERVICES);
const search = {
  name: 'web_search',
  description: 'Search.',
  parameters: { type: 'object', properties: { query: { type: 'string' } } },
};
const earlier = [
  { role: 'user', text: 'Find cats' },
  {
    role: 'assistant',
    text: '',
    calls: [{ id: 'functions.web_search:0', name: 'web_search', args: { query: 'cats' } }],
  },
  { role: 'tool', callId: 'functions.web_search:0', name: 'web_search', text: 'Three cats' },
];
const request = (more) => ({
  system: 'Be brief.',
  messages: [{ role: 'user', text: 'hello' }],
  tools: [search],
  maxOutputTokens: 100,
  ...more,
});

async function open(provider, origin, { silenceMs = 60_000, ...more } = {}) {
  const model = DEFAULT_MODELS[`${provider.toUpperCase()}_MODEL`] || 'some-model';
  const choice = { provider, model, apiKey: KEY, baseUrl: provider === 'Ollama' ? origin : `${origin}/v1`, ...more };
  const opened = await openRemoteModel(choice, { ...SERVICES[provider], silenceMs }, pino({ enabled: false }));
  onTestFinished(opened.close);
  return opened;
}

const ask = (model, more) => Array.fromAsync(model.stream(request(more), new AbortController().signal));
const textOf = (events) => events.map((event) => event.text ?? '').join('');

async function failure(model) {
  const error = await ask(model).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  expect(inspect(error, { depth: 9 })).not.toContain(KEY.slice(-4));
  return error;
}

async function serve(answer) {
  const seen = { requests: [], connections: 0, origin: '' };
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    seen.requests.push({ url: incoming.url, headers: incoming.headers, body });
    answer(response, body);
  }).on('connection', () => seen.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(seen, { origin: `http://127.0.0.1:${server.address().port}`, server });
}

const refuse = (status, body, headers) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const line = (more) => `${JSON.stringify({ message: { content: 'Hi' }, done: false, ...more })}\n`;
const chunk = (delta, finish_reason) => sse({ choices: [{ index: 0, delta, finish_reason }] });
const OPENING = {
  Ollama: line(),
  Groq: chunk({ content: 'Hi' }),
  Custom: chunk({ content: 'Hi' }),
  OpenAI: sse(
    { type: 'response.output_item.added', output_index: 0, item: { type: 'message', id: 'm' } },
    { type: 'response.output_text.delta', item_id: 'm', output_index: 0, delta: 'Hi' },
  ),
  Anthropic: sse(
    { type: 'message_start', message: { id: 'm', usage: { input_tokens: 3 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hi' } },
  ),
};

describe.each(PROVIDERS)('%s', (provider) => {
  const mock = new LLMock({ port: 0, chunkSize: 4 });
  mock.onMessage('hello', { content: '<think>x</think>Hi there' });
  mock.on({ predicate: ({ messages }) => messages.at(-1).content === 'Three cats' }, { content: 'I found three.' });
  mock.onMessage('Find cats', { toolCalls: [{ name: 'web_search', arguments: '{"query":"cats"}' }] });
  beforeAll(() => mock.start());
  afterAll(() => mock.stop());

  test('streams text without reasoning, then one usage', async () => {
    const events = await ask(await open(provider, mock.url));
    expect(textOf(events)).toBe('Hi there');
    expect(events.map(({ type }) => type).join()).toMatch(/^(text,){2,}usage$/);
    expect(Math.min(...Object.values(events.at(-1).usage))).toBeGreaterThan(0);
  });

  test('calls a tool and reads its result', async () => {
    const model = await open(provider, mock.url);
    const [{ call }] = await ask(model, { messages: earlier.slice(0, 1) });
    expect(call).toEqual({ id: expect.stringMatching(/./), name: 'web_search', args: { query: 'cats' } });
    expect(textOf(await ask(model, { messages: earlier }))).toBe('I found three.');
  });

  test.each([
    [401, { message: `Bad key ${KEY}` }, { kind: 'auth', retryable: false }],
    [403, { message: `Not for ${KEY} or sk-te****cdef` }, { kind: 'auth' }],
    [402, {}, { kind: 'quota', retryable: false }],
    [429, { message: 'Slow down' }, { kind: 'quota', retryable: true, retryAfterMs: 2000 }],
    [429, { message: 'Pay', code: 'insufficient_quota' }, { kind: 'quota', retryable: false }],
    [400, { message: 'Your credit balance is too low to access the Anthropic API.' }, { kind: 'quota' }],
    [400, { message: 'prompt is too long: 210000 tokens > 200000 maximum' }, { overflow: true }],
    [400, { message: 'the input length exceeds the context length' }, { overflow: true }],
    [400, { message: 'Too much', code: 'context_length_exceeded' }, { overflow: true }],
    [
      400,
      { message: 'No field "quota", "401" or "connection"' },
      { kind: 'generic', retryable: false, overflow: false },
    ],
    [404, { message: 'Unknown' }, { kind: 'generic', message: expect.stringContaining('has no model') }],
    [500, { message: `Unauthorized rate limit ${KEY}` }, { kind: 'generic', retryable: true }],
    [529, { message: 'Overloaded', type: 'overloaded_error' }, { kind: 'generic', retryable: true }],
    [504, {}, { kind: 'network', retryable: true }],
  ])('explains HTTP %i %j', async (status, error, expected) => {
    const body = provider === 'Ollama' && !error.code ? { error: error.message } : { error };
    const { origin, requests } = await serve(refuse(status, body, { 'retry-after': '2' }));
    expect(await failure(await open(provider, origin))).toMatchObject(expected);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['ends early', (response) => response.end(OPENING[provider]), { kind: 'network', retryable: true }],
    [
      'hangs up',
      (response) => response.write(OPENING[provider], () => response.destroy()),
      { kind: 'network', retryable: true },
    ],
    ['stalls', (response) => response.write(OPENING[provider]), { kind: 'network' }, 200],
    ['never answers', () => {}, { kind: 'network' }, 200],
    ['sends garbage', (response) => response.end(`data: {${KEY}\n\n`), { kind: 'generic' }],
    [
      'sends a page',
      (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
      { kind: 'generic' },
    ],
    ['redirects', (response) => response.writeHead(307, { location: '/other' }).end(), { kind: 'generic' }],
  ])('explains a server that %s', async (_, answer, expected, silenceMs = undefined) => {
    const { origin } = await serve(answer);
    expect(await failure(await open(provider, origin, { silenceMs }))).toMatchObject(expected);
  });

  test('explains an error in mid-stream', async () => {
    const error = {
      message: `Failed for ${KEY}`,
      type: provider === 'Anthropic' ? 'overloaded_error' : 'server_error',
    };
    const ending = {
      Ollama: JSON.stringify({ error: error.message }),
      OpenAI: sse({ type: 'error', sequence_number: 2, error: { ...error, code: 'server_error' } }),
    };
    const { origin } = await serve((response) =>
      response.end(OPENING[provider] + (ending[provider] ?? sse({ type: 'error', error }))),
    );
    const expected = { kind: 'generic', retryable: true, message: expect.stringContaining('Failed for …') };
    expect(await failure(await open(provider, origin))).toMatchObject(expected);
  });

  test('explains a server that is not running', async () => {
    const { origin, server } = await serve(() => {});
    await once(server.close(), 'close');
    expect(await failure(await open(provider, origin))).toMatchObject({ kind: 'network', retryable: true });
  });

  test.each(['aborts', 'stops reading'])('hangs up when the caller %s', async (how) => {
    let closed = false;
    const { origin } = await serve((response) =>
      response
        .on('close', () => {
          closed = true;
        })
        .write(OPENING[provider]),
    );
    const controller = new AbortController();
    const events = (await open(provider, origin)).stream(request(), controller.signal)[Symbol.asyncIterator]();
    expect((await events.next()).value).toEqual({ type: 'text', text: 'Hi' });
    if (how === 'aborts') {
      const next = events.next();
      controller.abort('mine');
      await expect(next).rejects.toBe('mine');
    } else await events.return();
    await expect.poll(() => closed).toBe(true);
  });
});

async function sent(provider, more, choice) {
  const { origin, requests } = await serve(refuse(500, {}));
  await ask(await open(provider, origin, choice), more).catch(() => {});
  return requests[0];
}

test('asks each provider for the least reasoning', async () => {
  expect((await sent('OpenAI')).body).toMatchObject({ reasoning: { effort: 'none' }, store: false });
  expect((await sent('OpenAI', {}, { model: 'gpt-4.1' })).body.reasoning).toBeUndefined();
  expect((await sent('Groq')).body.reasoning_effort).toBe('low');
  expect((await sent('Anthropic')).body.thinking).toEqual({ type: 'disabled' });
  expect((await sent('Ollama')).body.think).toBe(false);
});

test('has Anthropic cache the prompt, and sends it no calls without tools', async () => {
  const { body } = await sent('Anthropic', { messages: earlier, tools: [] });
  const cached = { cache_control: { type: 'ephemeral' } };
  expect(body).toMatchObject({ ...cached, system: [cached] });
  expect(JSON.stringify(body.messages)).toContain('Three cats');
  expect(JSON.stringify(body.messages)).not.toMatch(/tool_use|tool_result/);
});

test("sets Ollama's context size and keeps its model loaded", async () => {
  expect(await sent('Ollama', {}, { contextTokens: 6000 })).toMatchObject({
    url: '/api/chat',
    headers: { authorization: `Bearer ${KEY}` },
    body: { keep_alive: '24h', truncate: false, options: { num_ctx: 6000, num_predict: 100 } },
  });
});

test('warms only a model that costs nothing', async () => {
  const { origin, requests } = await serve((response) => response.end(line({ done: true })));
  for (const provider of ['Groq', 'OpenAI', 'Anthropic', 'Custom']) (await open(provider, origin)).warm(request());
  (await open('Ollama', origin, { model: 'gpt-oss:120b-cloud' })).warm(request());
  const local = await open('Ollama', origin);
  local.warm(request());
  await expect.poll(() => requests.length).toBe(1);
  await ask(local);
  expect(requests.map(({ body }) => body.options.num_predict)).toEqual([1, 100]);
});

test('chats with a model that refuses tools', async () => {
  const { origin, requests } = await serve((response, { tools }) =>
    tools.length
      ? refuse(400, { error: 'gemma does not support tools' })(response)
      : response.end(line({ done: true })),
  );
  const model = await open('Ollama', origin);
  expect([textOf(await ask(model)), textOf(await ask(model))]).toEqual(['Hi', 'Hi']);
  expect(requests).toHaveLength(3);
});

test('asks plainly when a server refuses to reason less', async () => {
  const { origin, requests } = await serve((response, body) =>
    body.reasoning_effort ? refuse(422, {})(response) : response.end(chunk({ content: 'Hi' }, 'stop')),
  );
  const model = await open('Custom', origin, { model: 'qwen3-8b' });
  expect([textOf(await ask(model)), textOf(await ask(model))]).toEqual(['Hi', 'Hi']);
  expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(['none', undefined, undefined]);
});

test('needs no key or usage from a custom server, and keeps its connection', async () => {
  const server = await serve((response) => response.end(chunk({ content: 'Hi' }, 'stop')));
  const model = await open('Custom', server.origin, { apiKey: undefined });
  for (let turn = 0; turn < 4; turn++) expect((await ask(model)).at(-1).usage.outputTokens).toBe(1);
  expect(server.requests[0].headers.authorization).toBeUndefined();
  expect(server.connections).toBeLessThan(3);
});

test('passes on arguments that are not JSON, but never a call from a broken stream', async () => {
  const half = chunk({ tool_calls: [{ index: 0, id: 'a', function: { name: 'web_search', arguments: '{"que' } }] });
  const endings = [chunk({}, 'tool_calls'), ''];
  const model = await open('Custom', (await serve((response) => response.end(half + endings.shift()))).origin);
  expect((await ask(model))[0].call.args).toBe('{"que');
  await expect(model.stream(request(), new AbortController().signal)[Symbol.asyncIterator]().next()).rejects.toThrow(
    'broke off',
  );
});

test.each([
  ['Groq', { apiKey: ' ' }, 'auth', /needs an API key/],
  ['OpenAI', { apiKey: `${KEY}\n…` }, 'auth', /Paste it again/],
  ['Custom', { baseUrl: '' }, 'generic', /address/],
  ['Custom', { model: '' }, 'generic', /Name a model/],
])('says what is wrong with %s %j, and sends nothing', async (provider, choice, kind, message) => {
  const server = await serve(() => {});
  expect(await failure(await open(provider, server.origin, choice))).toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
  expect(server.connections).toBe(0);
});
