import { expect, test } from 'vitest';
import { beckonForTest } from '../support/start-beckon.ts';
import { standIn } from './stand-in.ts';

test("the picker of Yumii's dashboard lists a provider's models, and selects one", async () => {
  const ollama = await standIn(({ path }) =>
    path === '/v1/models' ? { data: [{ id: 'llama' }, { id: 'nomic-embed-text' }, { id: 'gemma' }] } : [404, {}],
  );
  const beckon = await beckonForTest({
    env: { BECKON_LLM_PROVIDER: 'Ollama', BECKON_OLLAMA_BASE_URL: ollama.url, SSH_CONNECTION: 'test' },
  });
  const post = (path, body) => beckon.api('POST', path, body);
  const ids = async (provider) => (await beckon.get(`/api/llm/models/${provider}`)).models.map(({ id }) => id);
  expect(await ids('Ollama')).toEqual(['gemma', 'llama']);
  expect(await ids('Local')).toEqual(['auto']);
  expect(await ids('Groq')).toHaveLength(1);

  expect((await post('/api/llm/select', { provider: 'Ollama', model: 'llama', api_key: 'secret' })).status).toBe(200);
  const catalog = await beckon.get('/api/llm/catalog');
  expect(catalog.current).toEqual({ provider: 'Ollama', model: 'llama' });
  expect(catalog.providers).toContainEqual({ id: 'Ollama', name: 'Ollama', key_optional: true, connected: true });
  expect((await post('/api/llm/refresh')).body).toEqual({ saved: true, models: 2 });
  expect((await post('/api/llm/select', { provider: 'Groq', model: 'x' })).body.detail).toContain('needs an API key');

  ollama.close();
  expect(await ids('Ollama')).toEqual([]);
  expect((await post('/api/llm/refresh')).status).toBe(502);
  expect((await post('/api/open-external', { target: 'file:///x' })).status).toBe(400);
  expect((await post('/api/open-external', { target: 'ollama' })).body.opened).toMatch(/^https:\/\/ollama.com/);
});
