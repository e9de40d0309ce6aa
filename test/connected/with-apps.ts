import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';

/** Beckon with this `config.json`, and a model that calls whatever tool it is told to. */
export async function withApps(config = {}, env = {}, options = {}) {
  const user = scratchFolder();
  mkdirSync(join(user, '.beckon'));
  writeFileSync(join(user, '.beckon', 'config.json'), JSON.stringify({ HITL_MODE: 'never', ...config }));
  const model = await scriptedModel(({ last }) => {
    if (last.role === 'tool') return 'Done.';
    return last.content.startsWith('{"call"') ? JSON.parse(last.content) : 'Okay.';
  });
  // A remote login has no desktop, so no browser is opened.
  const beckon = await beckonForTest({
    ...options,
    user,
    env: { ...usingModel(model), SSH_CONNECTION: 'test', ...env },
  });
  const newChat = async () => (await beckon.api('POST', '/api/sessions')).body.session_id;
  async function say(text, chat = undefined) {
    await beckon.api('POST', `/api/sessions/${chat ?? (await newChat())}/messages`, { text });
    return model.requests.findLast(({ said }) => said === text);
  }
  const app = async (name) => (await beckon.get('/v1/dashboard/connected-apps')).items.find((one) => one.name === name);
  return {
    beckon,
    model,
    newChat,
    app,
    toolsOf: async (name) => (await app(name)).tools.map((tool) => tool.name),
    reaches: (name, state) => expect.poll(async () => (await app(name))?.state).toBe(state),
    /** The result, as the model got it. */
    call: async (call, args, chat) => (await say(JSON.stringify({ call, args }), chat)).last.content,
    /** The connected tools in the prompt for these words. */
    listed: async (text, chat) =>
      (await say(text, chat)).tools.map((tool) => tool.function.name).filter((name) => /^(mcp__|[A-Z])/.test(name)),
  };
}
