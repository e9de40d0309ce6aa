import { expect, test } from 'vitest';
import { botInstructions } from './bot-instructions.ts';
import { createAgent } from './create-agent.ts';

async function openSystemOf(...instructions) {
  const sent = [];
  const model = { contextTokens: 4096, warm: async (request) => sent.push(request) };
  const scope = { audience: 'visitor', bot: { id: 'bot', companion: false } };
  await createAgent({ peek: () => model }).warm({ scope, instructions, messages: [] });
  return sent[0].openSystem;
}

test("lets a model keep only Beckon's own fixed text on disk", async () => {
  const own = { access: 'open', text: 'Be brief.', builtIn: true };
  const bot = botInstructions({ companion: false, instructions: 'The discount code is 1234.' });
  expect(await openSystemOf(own, bot)).toBe('Be brief.');
  expect(await openSystemOf(bot, own)).toBe('');
  expect(await openSystemOf({ access: 'open', text: 'It is 10:42.' })).toBe('');
});
