import { expect, test } from 'vitest';
import { connect } from './support/connect.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

test('a script speaks to the owner and asks a question, whose answer goes to no model', async () => {
  const model = await scriptedModel();
  const beckon = await beckonForTest({ env: usingModel(model) });
  expect((await beckon.api('POST', '/api/say', { text: 'Hello?' })).status).toBe(409);

  const client = await connect(beckon, { streaming: true });
  await client.next('session');
  expect((await beckon.api('POST', '/api/say', { text: 'Built.' })).body).toEqual({ said: true });
  expect((await client.next('audio_start')).text).toBe('Built.');

  const asked = beckon.api('POST', '/api/ask', { question: 'Deploy?' });
  expect((await client.next('audio_start')).text).toBe('Deploy?');
  await client.next('audio_end');
  await client.type('Only to staging');
  expect((await asked).body).toEqual({ answer: 'Only to staging' });
  expect(model.requests).toEqual([]);

  expect((await beckon.api('POST', '/api/ask', { question: 'Still there?', timeout_seconds: 1 })).body).toEqual({
    answer: null,
  });
  client.send({ type: 'command', command: 'Hi' });
  await expect.poll(() => model.requests.length).toBe(1);
});
