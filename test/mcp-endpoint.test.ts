import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './support/connect.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

test('another agent speaks, asks and signals, and reads memory only once that is allowed', async () => {
  const model = await scriptedModel();
  const beckon = await beckonForTest({ env: usingModel(model) });
  const agent = new Client({ name: 'other', version: '1' });
  await agent.connect(new StreamableHTTPClientTransport(new URL(`${beckon.url}/mcp`)));
  onTestFinished(() => agent.close());
  const call = async (name, args = {}) => (await agent.callTool({ name, arguments: args })).content[0].text;

  expect(await call('speak', { text: 'Hello.' })).toMatch(/Open the orb/);
  const owner = await connect(beckon, { streaming: true });
  await owner.next('session');
  const answer = call('ask_owner', { question: 'Merge?' });
  await owner.next('audio_end');
  await owner.type('Yes, merge it');
  expect(JSON.parse(await answer)).toEqual({ answer: 'Yes, merge it' });

  const [bot] = (await beckon.get('/v1/dashboard/bots')).items;
  await beckon.api('POST', `/v1/dashboard/bots/${bot.id}/triggers`, { name: 'Builds', task: 'Note it.' });
  const [{ id }] = JSON.parse(await call('list_triggers'));
  await call('signal_trigger', { id, body: 'build 7 passed' });
  await expect.poll(() => model.requests.at(-1)?.said).toContain('build 7 passed');

  await beckon.api('POST', '/api/facts', { fact: 'I like figs.' });
  expect(await call('list_facts').catch(String)).not.toContain('figs');
  await beckon.api('PUT', '/api/settings', { preferences: { MCP_MEMORY: 'on' } });
  expect(await call('list_facts')).toContain('figs');
  expect((await beckon.api('POST', '/mcp', {}, { origin: 'https://other.example' })).status).toBe(403);
});
