import { expect, onTestFinished, test } from 'vitest';
import { LEARNING_QUEUE } from '../src/memory/facts/unlearned.ts';
import { scratchFolder } from './support/folders.ts';
import { isLearning, scriptedModel, usingModel } from './support/scripted-model.ts';
import { startBeckon } from './support/start-beckon.ts';
import { countStored, hurryJobs, isStored, queryStored, testOnce } from './support/stored.ts';

const patiently = (read) => expect.poll(read, { timeout: 50_000 });

/** Beckon with one chat, and a model that calls `manage_memory` when it is sent the arguments as a message. */
async function setUp({ learner = (_request) => '[]', env = undefined } = {}) {
  let call: unknown;
  const model = await scriptedModel(
    (request) => {
      if (isLearning(request)) return learner(request);
      if (request.last.role === 'tool') return request.last.content;
      return call && request.tools ? { call: 'manage_memory', args: call } : 'I live on Mars.';
    },
    { memory: true },
  );
  const options = { user: scratchFolder(), env: env ?? usingModel(model) };
  let beckon = await startBeckon(options);
  onTestFinished(() => beckon.close());
  const newChat = async () => (await beckon.api('POST', '/api/sessions')).body.session_id;
  const chat = await newChat();
  const owner = {
    model,
    chat,
    newChat,
    holds: (word) => isStored(beckon, word),
    api: (method, path, body = undefined) => beckon.api(method, path, body),
    add: async (fact, category = undefined) => (await beckon.api('POST', '/api/facts', { fact, category })).body,
    facts: async () => (await beckon.get('/api/facts')).map(({ fact }) => fact).sort(),
    readings: () => model.requests.filter(isLearning).map(({ said }) => said),
    async say(text, args = undefined, inChat = chat) {
      call = args;
      return (await beckon.api('POST', `/api/sessions/${inChat}/messages`, { text })).body.answer;
    },
    /** Kills Beckon, and starts it again as if the chats had long been quiet. */
    async comeBackLater() {
      await beckon.stop('SIGKILL');
      await queryStored(beckon, "update sessions set last_active_at = '2020-01-01T00:00:00.000Z'");
      await hurryJobs(beckon, LEARNING_QUEUE);
      beckon = await startBeckon(options);
    },
    allRead: () => patiently(() => countStored(beckon, 'unlearned_messages')).toBe(0),
    async learn() {
      await owner.comeBackLater();
      await owner.allRead();
    },
  };
  return owner;
}

test('the API adds, lists, edits and deletes, and leaves no bytes behind', async () => {
  const { api, add, facts, holds } = await setUp();
  const added = await add(' Keeps a quokka ', 'habit');
  expect(added).toMatchObject({ fact: 'Keeps a quokka', category: 'habit', confidence: 1 });
  expect((await api('GET', '/api/facts')).body).toEqual([added]);
  expect(await add('The user keeps a quokka.')).toEqual(added);
  const path = `/api/facts/${added.id}`;
  expect((await api('PUT', path, { fact: ' ' })).status).toBe(400);
  expect((await api('POST', '/api/facts', { fact: 'x', category: 'y' })).status).toBe(400);
  await add('Keeps a wombat');
  expect((await api('PUT', path, { fact: 'Keeps a wombat' })).body).toEqual({ updated: true, fact_id: added.id });
  expect(await facts()).toEqual(['Keeps a wombat']);
  expect((await api('DELETE', path)).body).toEqual({ deleted: true, fact_id: added.id });
  expect((await api('DELETE', path)).status).toBe(404);
  expect((await api('PUT', path, { fact: 'x' })).status).toBe(404);
  expect([await holds('quokk'), await holds('womba')]).toEqual([false, false]);
});

test('the tool saves, corrects and forgets, and the learner brings nothing back', async () => {
  const { say, facts, learn } = await setUp({ learner: () => 'nonsense' });
  await say('I live in Leeds', { action: 'add', fact: 'Lives in Leeds', old_text: null, category: 'place' });
  expect(await facts()).toEqual(['Lives in Leeds']);
  await say('I moved to York', { action: 'replace', old_text: 'user lives in leeds', fact: 'Lives in York' });
  expect(await facts()).toEqual(['Lives in York']);
  await say('Forget where I live', { action: 'remove', old_text: 'where I live' });
  expect(await facts()).toEqual([]);
  for (let n = 0; n < 20; n++)
    await say('Remember I love figs', { action: 'add', fact: n % 2 ? 'I love figs.' : 'Loves figs' });
  await learn();
  expect(await facts()).toEqual(['Loves figs']);
});

test('"don\'t forget" adds a fact, and corrects none', async () => {
  const { add, say, facts } = await setUp();
  await add('My son is called Bob');
  await say("Don't forget that my son is called Tom.", { action: 'add', fact: 'My son is called Tom' });
  expect(await facts()).toEqual(['My son is called Bob', 'My son is called Tom']);
});

test('a move takes the place of the old home, unless it is to no place', async () => {
  const { add, say, facts } = await setUp();
  await add('User lives in Leeds');
  await say('I moved to Linux.', { action: 'add', fact: 'User moved to Linux', category: 'preference' });
  await say('I moved to York.', { action: 'add', fact: 'User moved to York' });
  expect(await facts()).toEqual(['User moved to Linux', 'User moved to York']);
  await say('Forget where I live.', { action: 'remove', old_text: 'where I live' });
  expect(await facts()).toEqual(['User moved to Linux']);
});

test('facts that differ only in an ending are all kept, and any quotation finds one', async () => {
  const { add, say, facts } = await setUp();
  const distinct = ['Knows Daniel', 'Knows Danielle', 'Studies law', 'Знає Олександра', 'Знає Олександру'];
  for (const fact of [...distinct, 'I study law', 'Likes The Who']) await add(fact);
  await say('Forget that band.', { action: 'remove', old_text: 'The Who' });
  expect(await facts()).toEqual(distinct);
});

test('the tool changes nothing unless one fact matches', async () => {
  const { say, add, facts } = await setUp();
  const known = ['My brother lives in Leeds', 'My sister lives in Paris'];
  for (const fact of known) await add(fact);
  expect(await say('a', { action: 'remove', old_text: 'lives' })).toMatch(/several facts match.*sister/s);
  expect(await say('b', { action: 'replace', old_text: 'lives in', fact: 'x' })).toMatch(/several facts match/);
  for (const old_text of ['My sister lives in Leeds', 'I live in Leeds', 'where I live', 'the', '%', '']) {
    expect(await say('c', { action: 'remove', old_text })).toMatch(/^Nothing was/);
  }
  expect(await facts()).toEqual(known);
  await say('d', { action: 'remove', old_text: 'PARIS' });
  expect(await facts()).toEqual(['My brother lives in Leeds']);
});

testOnce('a few facts are all in the prompt, and of 2,000 the relevant ones are', async () => {
  const { say, add, model } = await setUp();
  await add('My first bicycle was a green Raleigh');
  await say('Hello');
  expect(model.requests.at(-1).messages[0].content).toContain('- My first bicycle was a green Raleigh');
  for (let from = 0; from < 2000; from += 100) {
    await Promise.all(Array.from({ length: 100 }, (_, n) => add(`Box ${from + n} holds item${from + n}`)));
  }
  await add('My name is Sam', 'identity');
  await say('What was my first bicycle?');
  await say('Where is item1500?');
  const [first, second] = model.requests.slice(-2);
  expect(JSON.stringify(first.messages)).toContain('green Raleigh');
  expect(second.messages.at(-2).content).toContain('Box 1500 holds');
  expect(second.messages[0]).toEqual(first.messages[0]);
  expect(first.messages[0].content).toContain('My name is Sam');
  expect(first.messages[0].content.length).toBeLessThan(10_000);
});

testOnce("once a chat is quiet, one call reads the owner's words, and only what they bear out is kept", async () => {
  const changes = [
    { said: 'I moved to York', fact: 'I live in York.', replaces: 1, category: 'identity' },
    { said: 'I teach chemistry', fact: 'I teach chemistry.', replaces: 2 },
    { said: 'I teach chemistry', fact: null, replaces: 3 },
    { said: 'I teach chemistry', fact: 'I teach chemistry in Hull.' },
    { said: 'I live on Mars', fact: 'I live on Mars.' },
    { said: 'Am I a wizard', fact: 'I am a wizard.' },
  ];
  const owner = await setUp({ learner: () => `Sure!\n\`\`\`json\n${JSON.stringify(changes)}\n\`\`\`` });
  for (const fact of ['Has a flat in Leeds', 'Loves tea', 'Plays chess']) await owner.add(fact);
  for (const text of ['I moved to York.', 'I teach chemistry.', 'Am I a wizard?']) await owner.say(text);
  await owner.say('What is the capital of Peru?', undefined, await owner.newChat());
  expect(owner.readings()).toEqual([]);
  await patiently(owner.facts).toEqual(['I live in York.', 'I teach chemistry.', 'Loves tea', 'Plays chess']);
  await owner.allRead();
  await owner.learn();
  expect(owner.readings()).toHaveLength(1);
  expect(owner.readings()[0]).not.toContain('Mars');
});

test('plain statements are learned, corrected and forgotten even when the model talks nonsense', async () => {
  const { say, facts, learn } = await setUp({ learner: () => '{"said": 5} Bananas! {' });
  await say('I live in Leeds');
  await learn();
  expect(await facts()).toEqual(['I live in Leeds.']);
  await say('I moved to York');
  await learn();
  expect(await facts()).toEqual(['I live in York.']);
  await say('forget where I live');
  await learn();
  expect(await facts()).toEqual([]);
});

test('a provider that is down loses nothing, and what is deleted meanwhile is not learned', async () => {
  let reply: unknown = { status: 503, message: 'down' };
  const owner = await setUp({ learner: () => reply });
  const rex = await owner.add('Has a dog named Rex');
  await owner.say('My dog is called Rex and I am allergic to nuts.');
  await owner.comeBackLater();
  await patiently(() => owner.readings().length).toBeGreaterThan(0);

  const slow = Promise.withResolvers();
  reply = slow.promise;
  const asked = owner.readings().length;
  await patiently(() => owner.readings().length).toBeGreaterThan(asked);
  await owner.api('DELETE', `/api/facts/${rex.id}`);
  slow.resolve('nonsense');
  await owner.allRead();
  expect(await owner.facts()).toEqual(['I am allergic to nuts.']);
  expect(owner.readings().at(-1)).not.toContain('Rex');
});

testOnce('the embedded model remembers, corrects and forgets at once', { timeout: 300_000 }, async () => {
  const { say, facts } = await setUp({ env: {} });
  await say('Remember that I live in Leeds.');
  expect(await facts()).toEqual(['I live in Leeds.']);
  await say('Remember that I moved to York.');
  expect(await facts()).toEqual(['I live in York.']);
  expect(await say('Where do I live?')).toContain('York');
  await say('Forget where I live.');
  await patiently(facts).toEqual([]);
});
