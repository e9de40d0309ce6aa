import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { webTools } from './web-tools.ts';

test("a failed search names the owner's SearXNG to no outsider", async () => {
  const searxng = createServer((request) => request.socket.destroy());
  await once(searxng.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void searxng.close());
  const host = `127.0.0.1:${searxng.address().port}`;
  const [search] = webTools({ settings: { get: () => `http://${host}` } }).tools({ contextTokens: 4096 });
  const failure = (audience) => search.run({ query: 'tea' }, { scope: { audience } }).catch(({ message }) => message);
  expect(await failure('owner')).toContain(host);
  for (const audience of ['caller', 'visitor'])
    expect(await failure(audience)).toBe('The web cannot be searched right now.');
});
