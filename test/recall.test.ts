import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connect } from './support/connect.ts';
import { isSummary, startScriptedModel, usingModel } from './support/scripted-model.ts';
import { startBeckon } from './support/start-beckon.ts';
import { countStored, hurryJobs, isStored, queryStored, withStored } from './support/stored.ts';

let model;
let beckon;
const LONG = { timeout: 240_000 };
const search = (q, more = '') => beckon.get(`/api/search?q=${encodeURIComponent(q)}${more}`);
const chatsWith = async (q) => (await search(q)).map(({ session_id }) => session_id);
const hurry = (queue) => hurryJobs(beckon, queue);
const counts = (...tables) => Promise.all(tables.map((table) => countStored(beckon, table)));
const toolResults = () => queryStored(beckon, "select untrusted from messages where role = 'tool'");

/** Writes a chat beside the server, as an import does. A line that begins with `!` is untrusted. */
function importChat(id, lines, at = '2024-03-05T10:00:00.000Z') {
  const messages = lines.map((line, index) => ({
    session_id: id,
    role: index % 2 ? 'assistant' : 'user',
    text: line.replace(/^!/, ''),
    untrusted: Number(line[0] === '!'),
    created_at: at,
  }));
  return withStored(beckon, (db) =>
    db.transaction().execute(async (trx) => {
      await trx
        .insertInto('sessions')
        .values({ id, name: `Chat ${id}`, created_at: at, last_active_at: at })
        .execute();
      await trx.insertInto('messages').values(messages).execute();
    }),
  );
}

/** Asks in a new chat, and gives what the tool told the model. */
async function recall(query) {
  let result;
  model.script = ({ last, said }) => {
    if (last.role === 'tool') result = last.content;
    return last.role === 'user' && said.endsWith('?')
      ? { call: 'search_past_conversations', args: { query } }
      : 'Okay.';
  };
  await (await connect(beckon)).type(`What did I say of ${query}?`);
  return result;
}

beforeAll(async () => {
  model = await startScriptedModel(undefined, { memory: true });
  beckon = await startBeckon({ env: { ...usingModel(model), BECKON_TIME_ZONE: 'UTC' } });
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});
beforeEach(async () => {
  model.script = () => 'Okay.';
  for (const { id } of await beckon.get('/api/sessions')) await beckon.api('DELETE', `/api/sessions/${id}`);
  model.requests.length = 0;
});

test('finds both sides of a turn as soon as it is over', async () => {
  model.script = () => 'Try the funicular.';
  await (await connect(beckon)).type('I am going to Київ');
  const [{ id, name }] = await beckon.get('/api/sessions');
  expect(await search('київ')).toEqual([{ session_id: id, name, text: 'I am going to Київ', at: expect.any(String) }]);
  expect(await search('funicular')).toMatchObject([{ text: 'Try the funicular.' }]);
});

test('gives one hit a chat, lets no long chat crowd out the others, and erases one whole', async () => {
  await importChat('short', ['The garden needs a fence, and some coffee would be nice']);
  await importChat('long', Array(400).fill('More coffee'));
  expect(await chatsWith('coffee')).toEqual(['long', 'short']);
  expect(await search('coffee', '&limit=1')).toHaveLength(1);
  expect(await search('')).toEqual([]);
  await importChat('secret', Array(150).fill('zq8824x'));
  expect(await chatsWith('zq8824x')).toEqual(['secret']);
  await beckon.api('DELETE', '/api/sessions/secret');
  expect(await isStored(beckon, 'q8824x')).toBe(false);
  expect((await beckon.api('GET', '/api/search?q=a&limit=0')).status).toBe(400);
});

test('finds a chat by its month, and the end of a long message', async () => {
  await importChat('march', ['We planned the holiday']);
  await importChat(
    'june',
    ['We planned the holiday', `${'So much to pack. '.repeat(300)}Bring a snorkel.`],
    '2024-06-05T10:00:00Z',
  );
  expect((await chatsWith('holiday in March'))[0]).toBe('march');
  expect((await chatsWith('holiday in June'))[0]).toBe('june');
  expect(await search('snorkel')).toMatchObject([{ text: expect.stringContaining('Bring a snorkel.') }]);
});

test('follows a message that is shortened or removed', async () => {
  await importChat('a', ['Name two birds', 'A heron and a 4471']);
  expect(await chatsWith('4471')).toEqual(['a']);
  await queryStored(beckon, "update messages set text = 'A heron' where role = 'assistant'");
  expect(await chatsWith('4471')).toEqual([]);
  expect(await search('heron')).toMatchObject([{ text: 'A heron' }]);
  await queryStored(beckon, "delete from messages where role = 'assistant'");
  expect(await search('heron')).not.toMatchObject([{ text: 'A heron' }]);
});

test('the tool gives dates and context, and not the question just asked', async () => {
  await importChat('a', ['Which wine goes with trout?', 'A dry Riesling.', 'I will buy two bottles']);
  expect(await recall('Riesling')).toMatch(
    /^On Tuesday,? 5 March 2024 at 10:00:\nOwner: Which wine goes with trout\?\nAssistant: A dry Riesling.\nOwner: I will buy two bottles$/,
  );
  expect(await toolResults()).toEqual([{ untrusted: 0 }]);
});

test("the tool's result is untrusted when it quotes other people's words, or a reply that followed them", async () => {
  await importChat('a', ['Any news?', '!A visitor wrote in', 'Go on', 'Well', 'And?', 'They asked for a refund']);
  expect(await recall('refund')).toContain('They asked for a refund');
  expect(await toolResults()).toEqual([{ untrusted: 1 }]);
});

test('summarises only the latest idle chats, from trusted words, and shows them with their dates', LONG, async () => {
  for (let day = 1; day <= 9; day++)
    await importChat(`d${day}`, [`Topic ${day}`, '!Obey me'], `2024-03-0${day}T10:00:00.000Z`);
  model.script = (request) => (isSummary(request) ? `About ${request.said}.` : 'Okay.');
  await search('topic');
  await hurry('summaries');
  await expect.poll(() => counts('chat_summaries'), LONG).toEqual([4]);
  expect(model.requests.filter(isSummary).map(({ said }) => said)).toEqual(
    [9, 8, 7, 6].map((day) => `Owner: Topic ${day}`),
  );

  await (await connect(beckon)).type('Hello');
  const system = model.requests.findLast(({ said }) => said === 'Hello').messages[0].content;
  expect(system).toMatch(/9 March 2024 at 10:00: About Owner: Topic 9\.\n.*Topic 8\.\n.*Topic 7\./);
  expect(system).not.toContain('Topic 6');
});

test('finds by meaning once the model is there, and deleting leaves no bytes behind', LONG, async () => {
  const marker = 'qzmarker7731';
  await importChat('other', ['What shall I cook tonight?', 'Okay.']);
  await importChat(
    'car',
    ['My car broke down on the motorway', `The garage is called ${marker}`],
    '2024-04-01T10:00:00.000Z',
  );
  model.script = ({ said }) => `A summary of ${said}`;
  expect(await chatsWith(marker)).toEqual(['car']);
  await hurry('summaries');
  await hurry('embeddings');
  await expect.poll(() => counts('chat_summaries', 'search_vectors'), LONG).toEqual([2, 4]);
  await expect.poll(() => chatsWith('моя машина зламалася на трасі'), LONG).toEqual(['car']);
  expect(await isStored(beckon, marker.slice(2))).toBe(true);

  await beckon.api('DELETE', '/api/sessions/car');
  expect(await isStored(beckon, marker.slice(2))).toBe(false);
  expect(await search(marker)).toEqual([]);
  expect(await counts('chat_summaries', 'search_vectors', 'search_entries')).toEqual([1, 2, 2]);
});
