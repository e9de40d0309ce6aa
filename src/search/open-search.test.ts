import { once } from 'node:events';
import { createServer } from 'node:http';
import * as fc from 'fast-check';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { modelsDir, scratchFolder } from '../../test/support/folders.ts';
import { onPostgres } from '../../test/support/postgres.ts';
import { placeForTest, storageForTest, testOnce } from '../../test/support/stored.ts';
import { createBus } from '../queue/bus.ts';
import { createQueue } from '../queue/queue.ts';
import { openSearch } from './open-search.ts';

const LONG = { timeout: 240_000 };
const filler = (count, text = 'Filler') => Array.from({ length: count }, (_, at) => `${text} ${at}`);

async function open(dir = modelsDir, place = placeForTest(), bus = createBus()) {
  const { db, commit, postgres } = await storageForTest(place);
  const parts = { db, commit, postgres, bus, log: pino({ level: 'silent' }) };
  const queue = createQueue(parts);
  const cleanups = [queue.stop];
  const search = openSearch({ ...parts, queue, modelsDir: dir, onStop: (cleanup) => cleanups.push(cleanup) });
  onTestFinished(async () => {
    for (const cleanup of cleanups) await cleanup();
  });
  async function fill(texts, { source = 'a', botId = undefined } = {}) {
    if (botId) await db.insertInto('bots').values({ id: botId, companion: 0, fields: '{}', created_at: '' }).execute();
    const collection = search.collection('texts', botId);
    await parts.commit((trx) =>
      collection.add(
        trx,
        source,
        texts.map((text, at) => ({ key: String(at), text })),
      ),
    );
    return collection;
  }
  return { ...parts, queue, search, fill };
}

async function tracesOf(db, word) {
  const [table, column] = onPostgres ? ['search_index', 'term'] : ['search_index_data', 'block'];
  return (await db.selectFrom(table).select(column).execute()).filter((row) => row[column].includes(word));
}

const first = async (collection, query) => (await collection.find(query, { limit: 1, waitMs: 60_000 }))[0];

test('finds words in any script, whatever their accents and endings', async () => {
  const cases = {
    київ: 'Я їду в Київ',
    cafe: 'Le Café du coin',
    'C++ "x" OR': 'I write C++',
    'повернути товар': 'Повернення товару',
    ціна: 'Наші ціни',
    北京: '我住在北京市',
    猫: '我的猫很可爱',
    ラーメン: '昨日ラーメンを食べました',
    서울: '서울에서 살아요',
    ภาษา: 'ฉันพูดภาษาไทย',
    كتاب: 'قرأت الكِتَاب',
    किताब: 'यह किताब है',
    STRASSE: 'Die Straße',
    'running shoes': 'A shoe to run in',
    '00123': 'Order 00123',
    'who are you': 'Who are you?',
  };
  const collection = await (await open()).fill([...Object.values(cases), 'Order 123', 'I write C']);
  for (const [query, text] of Object.entries(cases)) expect((await first(collection, query))?.text, query).toBe(text);
});

test('takes any text as an entry or a query, and removes every trace of it from the index', async () => {
  const { fill, commit, db } = await open();
  const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
  const property = fc.asyncProperty(text, text, async (stored, query) => {
    const collection = await fill([`${stored} anchor`]);
    await collection.find(query, { limit: 3 });
    expect(await collection.find(`anchor ${stored}`, { limit: 3 })).toHaveLength(1);
    expect(await commit((trx) => collection.remove(trx, 'a'))).toBe(1);
  });
  await fc.assert(property, { numRuns: 100 });
  expect(await tracesOf(db, 'ancho')).toEqual([]);
});

test('erases a long source, also when the erasure is cut short', LONG, async () => {
  const { fill, commit, db, queue } = await open();
  const traces = () => tracesOf(db, 'quokka');
  const secrets = (count) => Array.from({ length: count }, (_, at) => `${at % 10}quokka`);
  for (const count of [101, 700, 120]) {
    const collection = await fill(secrets(count));
    expect(await traces()).not.toEqual([]);
    expect(await collection.erase('a', commit, 60_000)).toBe(true);
    expect(await traces()).toEqual([]);
  }

  await fill(['Public'], { source: 'b' });
  const collection = await fill(secrets(130));
  expect(await collection.erase('a', commit, -1)).toBe(false);
  expect(await collection.erase('a', commit, 60_000)).toBe(true);
  await db.deleteFrom('jobs').where('queue', '=', 'embeddings').execute();
  await db.updateTable('jobs').set({ due_at: 0 }).execute();
  await queue.start();
  await expect.poll(traces, LONG).toEqual([]);
  expect(await collection.find('public 1quokka', { limit: 5 })).toMatchObject([{ text: 'Public' }]);
});

test('tells a relevant hit from the least bad one', async () => {
  const collection = await (await open()).fill(['Delivery takes two days.', 'We sell tea and coffee.']);
  expect(await first(collection, 'How long does delivery take?')).toMatchObject({ key: '0', relevant: true });
  expect(await first(collection, 'Which days does the Paris museum close?')).toMatchObject({ relevant: false });
});

test('finds an old entry by frequent words that are rare together', async () => {
  const texts = ['red shirt', ...filler(2100, 'red hat'), ...filler(2100, 'blue shirt')];
  expect(await first(await (await open()).fill(texts), 'red shirt')).toMatchObject({ key: '0' });
});

test.each([1, 150])('keeps bots apart, and erases the %i entries of a deleted one', async (size) => {
  const { fill, db, bus, queue } = await open();
  const doomed = await fill(filler(size, 'Secret'), { botId: 'one' });
  const kept = await fill(['Public'], { botId: 'two' });
  expect(await first(kept, 'secret')).toBeUndefined();
  await db.deleteFrom('bots').where('id', '=', 'one').execute();
  expect(await first(doomed, 'secret')).toBeUndefined();
  await db.deleteFrom('jobs').execute();
  await queue.start();
  bus.publish('bots', 'one');
  await expect.poll(() => db.selectFrom('search_entries').select('text').execute(), LONG).toEqual([{ text: 'Public' }]);
});

testOnce('goes on by words alone when the model cannot be had', LONG, async () => {
  const hub = createServer((_, response) => response.writeHead(403).end());
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  onTestFinished(() => {
    hub.close();
    vi.unstubAllEnvs();
  });
  const { fill, queue, db, search } = await open(scratchFolder());
  const collection = await fill(filler(70));
  await queue.start();
  const dueAt = async () => (await db.selectFrom('jobs').select('due_at').executeTakeFirst()).due_at;
  await expect.poll(dueAt, LONG).toBeGreaterThan(Date.now() + 30 * 60_000);
  expect(await first(collection, 'filler 42')).toMatchObject({ key: '42' });
  expect(await search.unembedded()).toBe(70);
});

testOnce('ranks by meaning across languages, stored or not, and past removed entries', LONG, async () => {
  const { fill, queue, search, commit } = await open();
  const refund = 'You can send back any item within 30 days for a full refund.';
  const question = 'Як повернути товар?';
  const collection = await fill([refund, ...filler(450, 'The weather on day')]);
  await fill(Array(60).fill('How do I return a product?'), { source: 'b' });
  await queue.start();
  await expect.poll(search.unembedded, LONG).toBe(0);
  await expect.poll(() => first(collection, question), LONG).toMatchObject({ source: 'b' });
  await commit((trx) => collection.remove(trx, 'b'));
  expect(await first(collection, question)).toMatchObject({ text: refund, relevant: true });
  expect(await first(collection, 'Who painted the Mona Lisa?')).not.toMatchObject({ relevant: true });

  const rank = (query) => search.rank(query, ['Lists calendar events', refund], { limit: 1 });
  expect(await rank('my calendar')).toMatchObject([{ index: 0, relevant: true }]);
  await expect.poll(() => rank(question), LONG).toMatchObject([{ index: 1, relevant: true }]);
});

test('a node finds by meaning what another has embedded, and not what that one has removed', LONG, async () => {
  const [place, bus] = [placeForTest(), createBus()];
  const [writer, reader] = [await open(modelsDir, place, bus), await open(modelsDir, place, bus)];
  const written = await writer.fill(['You can send back any item within 30 days for a full refund.']);
  await writer.db.updateTable('jobs').set({ due_at: 0 }).execute();
  await writer.queue.start();
  const found = () => first(reader.search.collection('texts'), 'Як повернути товар?');
  await expect.poll(found, LONG).toMatchObject({ source: 'a' });
  await writer.fill(['The weather is fine.'], { source: 'b' });
  await writer.commit((trx) => written.remove(trx, 'a'));
  expect((await found())?.source).not.toBe('a');
});
