import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { modelsDir, scratchFolder } from '../../../test/support/folders.ts';
import { createModelStore } from '../../models/store/model-store.ts';
import { openLanguageModel } from './open-language-model.ts';

const log = pino({ enabled: false });
const open = (model) =>
  openLanguageModel({ provider: 'Local', model }, { store: createModelStore({ dir: modelsDir, log }), log });
const tools = [
  { name: 'get_current_time', description: 'Tells the date and time.', parameters: { type: 'object', properties: {} } },
  {
    name: 'web_search',
    description: 'Searches the web.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string' }, count: { type: 'integer' } },
      required: ['query'],
    },
  },
];
const request = (text, more) => ({
  system: 'You are a friendly assistant. Be brief.',
  messages: [{ role: 'user', text }],
  tools,
  maxOutputTokens: 40,
  ...more,
});
const ask = (...args) => Array.fromAsync(model.stream(request(...args), new AbortController().signal));
const textOf = (events) => events.map((event) => event.text ?? '').join('');
let model;

beforeAll(async () => {
  model = await open('smollm2-360m');
  model.warm(request('', { messages: [] }));
});
afterAll(() => model.close());

test('answers overlapping requests coherently, each with one usage', async () => {
  const replies = await Promise.all([ask('What is the capital of France?'), ask('Who wrote Hamlet?')]);
  expect(replies.map(textOf)).toEqual([expect.stringContaining('Paris'), expect.stringContaining('Shakespeare')]);
  for (const events of replies) expect(events.map(({ type }) => type).join()).toMatch(/^(text,)+usage$/);
});

test('asks for the time and uses the result', async () => {
  const [{ call }] = await ask('What time is it?');
  expect(call).toMatchObject({ name: 'get_current_time', args: {} });
  const messages = [
    { role: 'user', text: 'What time is it?' },
    { role: 'assistant', text: '', calls: [call] },
    { role: 'tool', callId: call.id, name: call.name, text: 'It is 4:37 PM.' },
  ];
  expect(textOf(await ask('', { messages }))).toContain('4:37');
});

test("writes a tool's arguments to its schema", async () => {
  const [{ call }] = await ask('Search the web for cheap flights to Rome.');
  expect([call.name, call.args]).toEqual(['web_search', { query: expect.stringContaining('Rome') }]);
});

test.each(['Good morning!', 'Time flies.', 'Remember that I like tea.'])('calls nothing for %j', async (text) => {
  expect((await ask(text, { maxOutputTokens: 4 })).map(({ type }) => type).join()).toMatch(/^(text,)+usage$/);
});

test('stops when aborted, and then answers the longer question', async () => {
  const controller = new AbortController();
  const aborted = async () => {
    for await (const _ of model.stream(request('Tell me about'), controller.signal)) controller.abort('mine');
  };
  await expect(aborted()).rejects.toBe('mine');
  expect(textOf(await ask('Tell me about the capital of Italy.'))).toContain('Rome');
});

test('sets background work aside for a live request, and then carries on', async () => {
  const order = [];
  let live;
  let story = '';
  const long = request('Write a long story about a dragon.', {
    system: '',
    tools: [],
    background: true,
    maxOutputTokens: 100,
  });
  for await (const event of model.stream(long, new AbortController().signal)) {
    live ??= ask('What is the capital of Japan?').finally(() => order.push('live'));
    story += event.text ?? '';
    if (event.type === 'usage') order.push(event.usage.outputTokens);
  }
  expect(textOf(await live)).toContain('Tokyo');
  expect(order).toEqual(['live', 100]);
  expect(story.split(story.slice(0, 20))).toHaveLength(2);
});

test.each([5000, 5_000_000])('refuses %i words as an overflow', async (count) => {
  await expect(ask('word '.repeat(count))).rejects.toMatchObject({ overflow: true });
});

test('explains a file that is not a model', async () => {
  const path = join(scratchFolder(), 'broken.gguf');
  writeFileSync(path, 'not a model');
  await expect(open(path)).rejects.toThrow('is a whole GGUF model');
});
