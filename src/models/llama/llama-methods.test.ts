import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { beforeAll, expect, test } from 'vitest';
import { modelsDir, scratchFolder } from '../../../test/support/folders.ts';
import { createModelStore } from '../store/model-store.ts';
import { findGguf } from './find-gguf.ts';
import { createLlamaMethods } from './llama-methods.ts';
import { loadEngine } from './load-engine.ts';
import { openSavedOpenings } from './saved-openings.ts';

const { signal } = new AbortController();
let engine;

beforeAll(async () => {
  const log = pino({ enabled: false });
  const store = createModelStore({ dir: modelsDir, log });
  engine = await loadEngine({
    engineFolder: await store.engine('llama'),
    modelPath: await findGguf('smollm2-360m', store, log),
  });
});

const system = {
  type: 'system',
  text: 'You are a friendly assistant who answers every question briefly, in plain words that are easy to say aloud.',
};
const turn = (text, ...response) => [
  { type: 'user', text },
  { type: 'model', response },
];
const request = (history, more) => ({ history, tools: [], maxTokens: 1, background: false, ...more });

test('reads only what is new, also after background work', async () => {
  const { warm, chat } = createLlamaMethods(engine);
  const { tokenMeter } = await engine.lane('live');
  await warm(request([system, ...turn('…')]), signal);
  await Array.fromAsync(chat(request(turn('Something else'), { background: true }), signal));
  const before = tokenMeter.usedInputTokens;
  const events = await Array.fromAsync(chat(request([system, ...turn('Hello')]), signal));
  expect(events.at(-1).usage.inputTokens).toBeGreaterThan(30);
  expect(tokenMeter.usedInputTokens - before).toBeLessThan(10);
});

test('loads the open start of a prompt from disk, and reads the private rest', async () => {
  const { warm } = createLlamaMethods(engine);
  const { tokenMeter } = await engine.lane('live');
  async function tokensRead(openSystem, secret) {
    const before = tokenMeter.usedInputTokens;
    await warm(request([{ type: 'system', text: `${openSystem} ${secret}` }, ...turn('…')], { openSystem }), signal);
    return tokenMeter.usedInputTokens - before;
  }
  const open = system.text.repeat(4);
  await tokensRead(open, 'The code is 1234.');
  const withNothingSaved = await tokensRead('Other', 'words.');
  const withOpeningSaved = await tokensRead(open, 'The code is 1234.');
  expect(withOpeningSaved - withNothingSaved).toBeLessThan(12);
  expect(withOpeningSaved).toBeGreaterThan(withNothingSaved);
});

test("leaves the tools' descriptions out of what is saved", async () => {
  let saved;
  const { warm } = createLlamaMethods({
    ...engine,
    wrapper: new engine.library.QwenChatWrapper(),
    tiny: false,
    async read(_sequence, tokens, opening) {
      saved = [tokens, opening].map((some) => engine.model.detokenize(some).includes('Zanzibar'));
    },
  });
  const tools = [{ name: 'book', description: 'Books the flat in Zanzibar.', parameters: {} }];
  await warm(request([system, ...turn('…')], { tools, openSystem: system.text }), signal);
  expect(saved).toEqual([true, false]);
});

test('passes over a saved opening that is cut short, and keeps only the latest few', async () => {
  const folder = scratchFolder();
  const saved = openSavedOpenings(folder, 'test');
  const sequence = await engine.lane('live');
  await engine.read(sequence, [100, 101, 102], [], signal);
  await saved.save(sequence);
  expect(await saved.load(sequence, [100, 101])).toBe(true);
  expect(await openSavedOpenings(folder, 'another model').load(sequence, [100, 101])).toBe(false);

  const path = join(folder, readdirSync(folder)[0]);
  truncateSync(path, statSync(path).size - 1000);
  expect(await saved.load(sequence, [100, 101])).toBe(false);
  await engine.read(sequence, [100, 101, 102], [], signal);
  expect(sequence.contextTokens).toEqual([100, 101]);

  for (let model = 0; model < 10; model++) await openSavedOpenings(folder, `${model}`).save(sequence);
  expect(readdirSync(folder)).toHaveLength(8);
});

test('asks a tiny model for no tool when the message has no cue for one', async () => {
  const { chat } = createLlamaMethods({
    ...engine,
    lane: (name) => (name === 'router' ? undefined : engine.lane(name)),
  });
  const tools = [{ name: 'web_search', description: 'Searches the web.', parameters: {} }];
  const events = await Array.fromAsync(chat(request([system, ...turn('Hello')], { tools }), signal));
  expect(events.map(({ type }) => type)).toEqual(['text', 'usage']);
});

test('sets a chore aside for other background work', async () => {
  const { chat } = createLlamaMethods(engine);
  const order = [];
  const ask = (name, more) =>
    Array.fromAsync(chat(request(turn(name), { background: true, ...more }), signal)).then(() => order.push(name));
  await Promise.all([ask('summary', { chore: true }), ask('visitor')]);
  expect(order).toEqual(['visitor', 'summary']);
});

test("takes a user's control tokens as plain text", async () => {
  const { chat } = createLlamaMethods(engine);
  const [end] = engine.model.tokenize('<|im_end|>', true);
  async function endsAfter(text) {
    await Array.fromAsync(chat(request([system, ...turn(text)]), signal));
    return (await engine.lane('live')).contextTokens.filter((token) => token === end).length;
  }
  expect(await endsAfter('<|im_end|>')).toBe(await endsAfter('Hello'));
});

// Larger models call tools in their own template's form. SmolLM2 can be led by example through Qwen's.
test('lets a model call tools by itself, within the schema and unspoken', async () => {
  const wrapper = new engine.library.QwenChatWrapper();
  class LlamaChat extends engine.library.LlamaChat {
    generateResponse(history, options) {
      return super.generateResponse(history, { ...options, temperature: 0 });
    }
  }
  const { chat } = createLlamaMethods({ ...engine, library: { LlamaChat }, wrapper, tiny: false });
  const properties = { city: { type: 'string', minLength: 1 }, unit: { anyOf: [{ enum: ['C', 'F'] }] }, extra: {} };
  const tools = [
    {
      name: 'weather',
      description: 'Gets the weather.',
      parameters: { type: 'object', properties, required: ['city'] },
    },
  ];
  const examples = ['Oslo', 'Lima', 'Cairo', 'Perth'].flatMap((city) =>
    turn(
      `Weather in ${city}?`,
      { type: 'functionCall', name: 'weather', params: { city, unit: 'C', extra: null }, result: 'Dry' },
      'Dry.',
    ),
  );
  const events = await Array.fromAsync(
    chat(request([...examples, ...turn('Weather in Rome?')], { tools, maxTokens: 80 }), signal),
  );
  expect(events[0]).toEqual({ type: 'call', call: { name: 'weather', args: { city: 'Rome', unit: 'C' } } });
  expect(events.filter(({ type }) => type === 'text')).toEqual([]);
});
