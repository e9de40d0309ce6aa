import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/folders.ts';
import { createModelStore } from '../store/model-store.ts';
import { findGguf } from './find-gguf.ts';

const log = pino({ enabled: false });

async function withHubAnswering(status) {
  const asked = [];
  const hub = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(status).end();
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hub.close().closeAllConnections());
  const dir = scratchFolder();
  const env = { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` };
  const store = createModelStore({ dir, log, env, patience: { stallMs: 60_000, retryMs: [] } });
  function place(name) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
    return path;
  }
  return { asked, place, find: (name) => findGguf(name, store, log) };
}

test('takes the best model on disk without asking the hub', async () => {
  const { asked, place, find } = await withHubAnswering(403);
  const small = place('derived/smollm2-360m-q8/model.gguf');
  expect(await find('auto')).toBe(small);
  const best = place('unsloth/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q4_K_M.gguf');
  expect([await find('auto'), await find('SmolLM2-360M')]).toEqual([best, small]);
  const own = place('someone/repo/model.gguf');
  expect([await find(own), await find('someone/repo/model.gguf')]).toEqual([own, own]);
  expect(asked).toEqual([]);
});

test.each([
  [403, /Could not download SmolLM2/],
  [503, /Could not download Qwen3/],
])('settles for a smaller model only when the hub refuses the best: HTTP %i', async (status, message) => {
  await expect((await withHubAnswering(status)).find('auto')).rejects.toThrow(message);
});

test('explains a name that is no model', async () => {
  const { find } = await withHubAnswering(404);
  await expect(find('gpt')).rejects.toThrow('Choose auto, qwen3-1.7b');
  await expect(find(join(scratchFolder(), 'missing.gguf'))).rejects.toThrow('There is no file');
});
