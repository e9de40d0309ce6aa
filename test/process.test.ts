import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect, latestChat } from './support/connect.ts';
import { scratchFolder } from './support/folders.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest, spawnBeckon } from './support/start-beckon.ts';

/** It has no file modes, and no signal that a process can catch. */
const isWindows = process.platform === 'win32';

const NO_MODEL = { BECKON_LLM_PROVIDER: 'Custom' };

async function failureOf(user, env = {}) {
  const run = spawnBeckon(user, ['--no-open', '--no-voice'], { ...NO_MODEL, ...env });
  expect(await run.exited).toBe(1);
  expect(run.output).not.toMatch(/\n\s+at /);
  return run.output;
}

/** Holds these ports for the rest of the test. One that is taken already serves as well. */
async function occupy(from, to) {
  for (let port = from; port <= to; port++) {
    const server = createServer().listen(port, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening').catch(() => {});
  }
}

test('walks past taken ports, writes its choice down, and says when all twelve are taken', async () => {
  await occupy(8000, 8002);
  const beckon = await beckonForTest({ env: { ...NO_MODEL, BECKON_PORT: '' } });
  const { port } = new URL(beckon.url);
  expect(Number(port)).toBeGreaterThan(8002);
  expect(readdirSync(join(beckon.user, '.yumii'))).toEqual(['backend.port']);
  expect(readFileSync(join(beckon.user, '.yumii', 'backend.port'), 'utf8')).toBe(port);

  await occupy(8003, 8011);
  expect(await failureOf(scratchFolder(), { BECKON_PORT: '' })).toMatch(/8000 to 8011 are all taken.*BECKON_PORT/);
});

test('keeps its home private, and to itself', async () => {
  const beckon = await beckonForTest({ env: NO_MODEL });
  await beckon.api('PUT', '/api/settings', { credentials: { GROQ_API_KEY: 'secret' } });
  expect(await beckon.get('/api/status')).toMatchObject({ configured: false });
  for (const name of isWindows ? [] : ['.', ...readdirSync(beckon.home, { recursive: true })]) {
    const entry = statSync(join(beckon.home, name));
    expect(entry.mode & 0o777, name).toBe(entry.isDirectory() ? 0o700 : 0o600);
  }
  expect(await failureOf(beckon.user)).toMatch(/already running/);
});

test.each([
  ['config.json', '{\n "PERSONALITY": "genki"\n "HITL_MODE": "never"}', /config\.json is damaged: line 3/],
  ['config.json', '{"HITL_MODE": "sometimes"}', /HITL_MODE in .*config\.json cannot be "sometimes"/],
  ['auth.json', '{"GROQ_API_KEY": gsk_secret}', /auth\.json is damaged(?!.*gsk_secret)/],
  ['beckon.db', 'This is not a database, but it is long enough to be looked at.', /beckon\.db is damaged/],
])('refuses a bad %s and leaves it as it is', async (name, content, message) => {
  const user = scratchFolder();
  mkdirSync(join(user, '.beckon'));
  writeFileSync(join(user, '.beckon', name), content);
  expect(await failureOf(user)).toMatch(message);
  expect(readFileSync(join(user, '.beckon', name), 'utf8')).toBe(content);
});

test('refuses a bad variable by name', async () => {
  expect(await failureOf(scratchFolder(), { BECKON_PORT: 'eighty' })).toMatch(/BECKON_PORT/);
  expect(await failureOf(scratchFolder(), { BECKON_TTS_PROVIDER: 'Parrot' })).toMatch(/BECKON_TTS_PROVIDER.*Piper/);
});

test.each(isWindows ? ['SIGKILL'] : ['SIGTERM', 'SIGKILL'])(
  'keeps what it acknowledged through a %s in the middle of a reply',
  async (signal) => {
    const model = await scriptedModel(({ said }) => (said === 'First' ? 'Noted.' : ['Well', new Promise(() => {})]));
    const first = await beckonForTest({ env: usingModel(model) });
    const client = await connect(first);
    await client.type('First');
    client.send({ type: 'command', command: 'Second' });
    await client.next('thinking_start');
    expect(await first.stop(signal)).toBe(signal === 'SIGTERM' ? 0 : null);
    expect(await client.closed).toBe(signal === 'SIGTERM' ? 1001 : 1006);

    const second = await beckonForTest({ env: usingModel(model), user: first.user });
    expect(await latestChat(second)).toEqual(['user: First', 'assistant: Noted.', 'user: Second']);
  },
);
