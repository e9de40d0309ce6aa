import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { importIntoHome } from '../src/import/import-into-home.ts';
import { openSettings } from '../src/settings/settings.ts';
import { scratchFolder } from './support/folders.ts';
import { databaseOf } from './support/postgres.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest, spawnBeckon } from './support/start-beckon.ts';
import { countStored, testOnce } from './support/stored.ts';

/** A user with Yumii's files, in the forms that its storage code writes. Its chats stay open, and so in the WAL. */
function yumiiUser({ config = {}, auth = {} } = {}) {
  const user = scratchFolder();
  const dir = join(user, '.yumii');
  const home = join(user, '.beckon');
  mkdirSync(join(dir, 'memory'), { recursive: true });
  writeFileSync(join(dir, 'config.json'), JSON.stringify(config));
  writeFileSync(join(dir, 'auth.json'), JSON.stringify(auth));
  const chats = new Sqlite(join(dir, 'memory', 'yumii.db'));
  const store = new Sqlite(join(dir, 'memory', 'store.db'));
  onTestFinished(() => void [chats.close(), store.close()]);
  chats.exec(`pragma journal_mode = wal;
    create table sessions (id text primary key, name text, created_at timestamp, last_active_at timestamp);
    create table messages (id integer primary key autoincrement, session_id text, role text, content text, created_at timestamp)`);
  store.exec('create table store (prefix text, key text, value text, primary key (prefix, key))');
  const at = '2026-03-01 10:00:00.123456';
  return {
    user,
    dir,
    home,
    chats,
    say(id, ...texts) {
      chats.prepare('insert or ignore into sessions values (?, ?, ?, ?)').run(id, `Chat ${id}`, at, at);
      const insert = chats.prepare('insert into messages values (null, ?, ?, ?, ?)');
      chats.transaction(() => texts.map((text, n) => insert.run(id, n % 2 ? 'assistant' : 'user', text, at)))();
    },
    know: (key, value, prefix = 'facts') =>
      store.prepare('insert into store values (?, ?, ?)').run(prefix, key, Buffer.from(JSON.stringify(value))),
    run: (env = {}) => importIntoHome({ BECKON_HOME: home, BECKON_DATABASE_URL: databaseOf(user), ...env }, dir),
    saved: (file) => JSON.parse(readFileSync(join(home, file), 'utf8')),
  };
}

// Reading the -shm file's bytes here would drop this process's locks on it.
const snapshot = (dir) =>
  readdirSync(dir, { recursive: true }).map((name) => {
    const file = statSync(join(dir, name));
    const readable = file.isFile() && !name.endsWith('-shm');
    return [
      name,
      file.mtimeMs,
      readable &&
        createHash('sha256')
          .update(readFileSync(join(dir, name)))
          .digest('hex'),
    ];
  });

test('the command fills an empty home and leaves the folder as it was', async () => {
  const yumii = yumiiUser({
    config: {
      LLM_PROVIDER: 'groq',
      LLM_MODEL: 'qwen/x',
      PERSONALITY: 'genki',
      KOKORO_VOICE: 'zz',
      COMPUTE_PROFILE: 'a',
    },
    auth: { GROQ_API_KEY: 'gsk_secret', GEMINI_API_KEY: 'other_secret' },
  });
  yumii.say('a', 'Café in Київ?', 'Yes.');
  yumii.know('1', { fact: 'User lives in Leeds', category: 'identity', confidence: 0.9 });
  yumii.know('2', { fact: 'The user lives in Leeds.' });
  yumii.know('3', { fact: 'Not a fact' }, 'other');
  yumii.know('4', 'nonsense');
  const before = snapshot(yumii.dir);

  const run = spawnBeckon(yumii.user, ['import', 'yumii', '--json'], { TZ: 'Asia/Tokyo' });
  expect(await run.exited).toBe(0);
  const report = JSON.parse(run.output);
  expect(report).toMatchObject({ chats: 1, messages: 2, facts: 1 });
  expect(report.skipped.map(({ what }) => what)).toEqual([
    'KOKORO_VOICE',
    'COMPUTE_PROFILE',
    'GEMINI_API_KEY',
    'fact 4',
  ]);
  expect(run.output).not.toContain('secret');
  expect(snapshot(yumii.dir)).toEqual(before);
  expect(yumii.saved('config.json')).toEqual({ LLM_PROVIDER: 'Groq', GROQ_MODEL: 'qwen/x', PERSONALITY: 'genki' });
  expect(yumii.saved('auth.json')).toEqual({ GROQ_API_KEY: 'gsk_secret' });

  const beckon = await beckonForTest({ user: yumii.user, env: usingModel(await scriptedModel()) });
  expect(await beckon.get('/api/sessions')).toMatchObject([{ name: 'Chat a', created_at: '2026-03-01T10:00:00.123Z' }]);
  expect(await beckon.get('/api/sessions/a/messages')).toEqual([
    { role: 'user', text: 'Café in Київ?' },
    { role: 'assistant', text: 'Yes.' },
  ]);
  expect(await beckon.get('/api/facts')).toMatchObject([
    { fact: 'User lives in Leeds', category: 'identity', confidence: 0.9 },
  ]);
  await expect.poll(() => beckon.get('/api/search?q=Київ')).toMatchObject([{ session_id: 'a' }]);
});

test('a repeat beside a running server brings only what is new, and leaves nothing to be learned', async () => {
  const yumii = yumiiUser({ config: { PERSONALITY: 'genki' }, auth: { GROQ_API_KEY: 'gsk_1' } });
  yumii.say('kept', 'I live in Leeds.', 'Nice.');
  yumii.say('deleted', 'My name is Sam.');
  yumii.know('1', { fact: 'Likes tea' });
  yumii.know('2', { fact: 'Likes jazz' });
  const model = await scriptedModel();
  const beckon = await beckonForTest({ user: yumii.user, env: usingModel(model) });
  expect(await beckon.get('/api/import/yumii')).toEqual({ found: true, imported: false });
  expect((await beckon.api('POST', '/api/import/yumii')).body).toMatchObject({ chats: 2, messages: 3, facts: 2 });
  expect(await beckon.get('/api/import/yumii')).toEqual({ found: true, imported: true });

  const [jazz, tea] = await beckon.get('/api/facts');
  await beckon.api('DELETE', `/api/facts/${jazz.id}`);
  await beckon.api('PUT', `/api/facts/${tea.id}`, { fact: 'Likes coffee' });
  await beckon.api('DELETE', '/api/sessions/deleted');
  await beckon.api('PUT', '/api/sessions/kept', { name: 'Renamed' });
  await beckon.api('PUT', '/api/settings', {
    preferences: { PERSONALITY: 'caring' },
    credentials: { GROQ_API_KEY: null },
  });
  yumii.say('kept', 'I love figs.');
  yumii.say('deleted', 'More.');
  yumii.know('3', { fact: 'Plays the oboe' });

  expect(await yumii.run()).toEqual({ settings: [], chats: 0, messages: 1, facts: 1, skipped: [] });
  expect(await beckon.get('/api/sessions')).toMatchObject([{ name: 'Renamed', message_count: 3 }]);
  expect((await beckon.get('/api/facts')).map(({ fact }) => fact)).toEqual(['Plays the oboe', 'Likes coffee']);
  expect(yumii.saved('auth.json')).toEqual({});
  expect(yumii.saved('config.json')).toEqual({ PERSONALITY: 'caring' });

  const count = (rows) => countStored(beckon, rows);
  await expect.poll(() => count('facts where unindexed = 1'), { timeout: 20_000 }).toBe(0);
  expect(await count('unlearned_messages')).toBe(0);
  expect(await count('messages where id > (select message_id from learning_cursor)')).toBe(0);
});

testOnce('chats that come over are indexed before anyone searches', async () => {
  const yumii = yumiiUser({});
  yumii.say('first', 'Hello.');
  await yumii.run();
  const beckon = await beckonForTest({ user: yumii.user, env: usingModel(await scriptedModel()) });
  const indexed = () => expect.poll(() => countStored(beckon, 'search_entries'), { timeout: 25_000 });
  await indexed().toBe(1);
  yumii.say('second', 'Again.');
  await beckon.api('POST', '/api/import/yumii');
  await indexed().toBe(2);
});

testOnce('a folder with only the port file is no find', async () => {
  const beckon = await beckonForTest({ env: usingModel(await scriptedModel()) });
  expect(readdirSync(join(beckon.user, '.yumii'))).toEqual(['backend.port']);
  expect(await beckon.get('/api/import/yumii')).toEqual({ found: false, imported: false });
  expect(await beckon.api('POST', '/api/import/yumii')).toMatchObject({
    status: 404,
    body: { detail: /nothing of Yumii/ },
  });
});

test('damaged files are reported, and the rest comes over', async () => {
  const yumii = yumiiUser({ auth: { GROQ_API_KEY: 'gsk_1' } });
  yumii.say('a', ...Array.from({ length: 2000 }, (_, n) => `Message ${n} `.repeat(10)));
  yumii.chats.close();
  const path = join(yumii.dir, 'memory', 'yumii.db');
  truncateSync(path, statSync(path).size / 2);
  writeFileSync(join(yumii.dir, 'config.json'), '{"PERSONALITY": ');
  writeFileSync(join(yumii.dir, 'memory', 'store.db'), 'not a database '.repeat(100));

  const { settings, messages, skipped } = await yumii.run();
  expect(settings).toEqual(['GROQ_API_KEY']);
  expect(messages).toBeGreaterThan(500);
  expect(skipped.map(({ what }) => what)).toEqual([
    'config.json',
    join('memory', 'store.db'),
    join('memory', 'yumii.db'),
  ]);
});

test('two imports at once bring everything once', async () => {
  const yumii = yumiiUser();
  yumii.say('a', ...Array.from({ length: 1000 }, (_, n) => `Message ${n}`));
  const beckon = await beckonForTest({ user: yumii.user, env: usingModel(await scriptedModel()) });
  await Promise.all([yumii.run(), beckon.api('POST', '/api/import/yumii')]);
  const texts = (await beckon.get('/api/sessions/a/messages')).map(({ text }) => text);
  expect(texts).toEqual(Array.from({ length: 1000 }, (_, n) => `Message ${n}`));
});

test.for([
  {
    name: 'a provider that Beckon reaches as Custom',
    config: { LLM_PROVIDER: 'grok', LLM_MODEL: 'grok-4' },
    auth: { XAI_API_KEY: 'k' },
    expected: {
      LLM_PROVIDER: 'Custom',
      CUSTOM_BASE_URL: 'https://api.x.ai/v1',
      CUSTOM_API_KEY: 'k',
      CUSTOM_MODEL: 'grok-4',
    },
  },
  {
    name: "Yumii's default, Ollama's cloud",
    auth: { OLLAMA_API_KEY: 'k' },
    expected: { LLM_PROVIDER: 'Ollama', OLLAMA_BASE_URL: 'https://ollama.com', OLLAMA_MODEL: 'minimax-m3' },
  },
  {
    name: 'a local Ollama beside a key',
    config: { LLM_PROVIDER: 'ollama', OLLAMA_BASE_URL: 'http://127.0.0.1:11434' },
    auth: { OLLAMA_API_KEY: 'k' },
    expected: { OLLAMA_BASE_URL: 'http://127.0.0.1:11434', OLLAMA_API_KEY: 'k' },
  },
  {
    name: "an address that Beckon refuses, which must not turn into Ollama's cloud",
    config: { OLLAMA_BASE_URL: 'nas:11434' },
    auth: { OLLAMA_API_KEY: 'k' },
    expected: { OLLAMA_BASE_URL: 'http://127.0.0.1:11434', OLLAMA_API_KEY: '' },
  },
  {
    name: "a cloud key, which must not move Beckon's local Ollama to the cloud",
    own: { LLM_PROVIDER: 'Ollama' },
    auth: { OLLAMA_API_KEY: 'k' },
    expected: { OLLAMA_BASE_URL: 'http://127.0.0.1:11434', OLLAMA_API_KEY: '' },
  },
  {
    name: "a key for another host than Beckon's",
    own: { CUSTOM_BASE_URL: 'http://127.0.0.1:1/v1', PERSONALITY: 'kuudere' },
    config: { LLM_PROVIDER: 'mistral', PERSONALITY: 'genki', HITL_MODE: 'always' },
    auth: { MISTRAL_API_KEY: 'k' },
    expected: { LLM_PROVIDER: 'Local', CUSTOM_API_KEY: '', PERSONALITY: 'kuudere', HITL_MODE: 'always' },
  },
])('settings: $name', async ({ own = {}, config, auth, expected }) => {
  const yumii = yumiiUser({ config, auth });
  mkdirSync(yumii.home);
  writeFileSync(join(yumii.home, 'config.json'), JSON.stringify(own));
  await yumii.run();
  const settings = openSettings(yumii.home, {});
  expect(Object.fromEntries(Object.keys(expected).map((key) => [key, settings.get(key)]))).toEqual(expected);
});

test('connected apps come over in the form that Beckon reads', async () => {
  const MCP_SERVERS = [{ name: 'files', command: 'serve', args: ['--port', 1], transport: 'stdio', env: null }];
  const yumii = yumiiUser({ config: { MCP_SERVERS, COMPOSIO_TOOLKITS: ['GMAIL'] } });
  await yumii.run();
  expect(yumii.saved('config.json')).toEqual({
    MCP_SERVERS: { files: { command: 'serve', args: ['--port', '1'] } },
    COMPOSIO_TOOLKITS: ['GMAIL'],
  });
});
