import { expect, test } from 'vitest';
import { chooseListed } from './choose-listed.ts';

const entry = (app, name, tokens = 100) => ({ tool: { name }, app, text: name, tokens: () => tokens });
const many = Array.from({ length: 100 }, (_, index) => entry('big', `big_${index}`));
const inOrder = {
  rank: async (_query, texts, { limit }) => texts.slice(0, limit).map((_, index) => ({ index, related: true })),
};

async function listed(entries, { granted = undefined, contextTokens = 128_000 } = {}) {
  const occasion = { scope: { audience: 'task', granted }, messages: [{ role: 'user', text: 'Go' }], contextTokens };
  return [...(await chooseListed(entries, occasion, inOrder))].map(({ tool }) => tool.name);
}

test('granted tools are listed, however they rank', async () => {
  const names = await listed(many, { granted: ['big_99'] });
  expect(names).toContain('big_99');
  expect(names).toHaveLength(13);
});

test("a large app leaves room for another's best tool", async () => {
  expect(await listed(many.toSpliced(40, 0, entry('small', 'small_0')))).toContain('small_0');
});

test('a small context gets only what fits in a fifth of it', async () => {
  const entries = [entry('big', 'huge', 3000), ...many.slice(0, 9)];
  expect(await listed(entries, { contextTokens: 2048 })).toEqual(['big_0', 'big_1', 'big_2', 'big_3']);
});
