import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { create, extract } from 'tar';
import { expect, test } from 'vitest';
import { allItems, createClient } from '../../src/index.ts';
import { scratchFolder } from '../support/folders.ts';
import { onPostgres } from '../support/postgres.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { failure, json, run } from './run.ts';

const env = { BECKON_LLM_PROVIDER: 'Custom' };
/** Windows has no file modes. */
const expectPrivate = (path) => process.platform === 'win32' || expect(statSync(path).mode & 0o777).toBe(0o600);
const botNames = async ({ url }) =>
  (await Array.fromAsync(allItems(createClient({ url }).bots.list))).map(({ name }) => name);

test('backs up a server that is writing, restores it, and keeps what was replaced', async () => {
  const beckon = await beckonForTest({ env });
  const { user, home } = beckon;
  const client = createClient({ url: beckon.url });
  await client.settings.update({ credentials: { GROQ_API_KEY: 'before' } });
  mkdirSync(join(home, 'personalities'));
  writeFileSync(join(home, 'personalities', 'пірат.txt'), 'Arr.');
  await client.bots.create({ name: '0' });
  let saved;
  const saving = json(user, ['backup', user]).then((result) => (saved = result));
  for (let count = 1; !saved; count++) await Promise.race([client.bots.create({ name: String(count) }), saving]);
  expectPrivate(saved.file);
  expect(await run(user, ['backup', saved.file])).toEqual(failure(1, /exists already/));
  expect(await run(user, ['restore', saved.file])).toEqual(failure(1, /Stop it first/));

  await client.bots.create({ name: 'Later' });
  await client.settings.update({ credentials: { GROQ_API_KEY: 'after' } });
  await beckon.stop('SIGKILL');
  const { kept_in } = await json(user, ['restore', saved.file]);
  expect(readFileSync(join(home, 'auth.json'), 'utf8')).toContain('before');
  expect(readFileSync(join(home, 'personalities', 'пірат.txt'), 'utf8')).toBe('Arr.');
  expectPrivate(join(onPostgres ? kept_in : home, 'beckon.db'));
  expect(readdirSync(home).filter((name) => name.includes('draft'))).toEqual([]);

  const restored = (await botNames(await beckonForTest({ env, user }))).reverse().slice(1);
  expect(restored).toContain('0');
  expect(restored).toEqual(restored.map((_, count) => String(count)));
  expect(
    await botNames(await beckonForTest({ env: { ...env, BECKON_HOME: kept_in, BECKON_DATABASE_URL: '' } })),
  ).toContain('Later');
});

test('refuses a backup that is damaged, foreign or newer, and changes nothing', async () => {
  const user = scratchFolder();
  expect(await run(user, ['backup', user])).toEqual(failure(1, /has not run with this home/));
  await json(user, ['keys', 'create', 'Mine']);
  const { file } = await json(user, ['backup', user]);
  const good = readFileSync(file);
  await json(user, ['keys', 'create', 'Later']);
  const files = () => readdirSync(join(user, '.beckon')).filter((name) => name !== 'server.lock');
  const before = files();

  async function repacked(change) {
    const cwd = scratchFolder();
    await extract({ file, cwd });
    change(cwd);
    return Buffer.concat(await Array.fromAsync(create({ cwd, gzip: true }, readdirSync(cwd))));
  }
  const flipped = (at) => good.map((byte, index) => (index >= at && index < at + 4 ? ~byte : byte));
  for (const [bytes, message] of [
    [good.subarray(0, -4), /is damaged/],
    [flipped(good.length >> 1), /is damaged/],
    [flipped(good.length - 6), /is damaged/],
    [Buffer.concat([good, gzipSync(Buffer.alloc(20e6))]), /goes on after its end/],
    [await repacked((at) => writeFileSync(join(at, 'config.json'), Buffer.alloc(51e6))), /config.json of over 50 MB/],
    ['Not an archive.', /not a Beckon backup/],
    [await repacked((at) => writeFileSync(join(at, 'beckon-backup.json'), '{"format": 2}')), /newer Beckon/],
    [
      await repacked((at) => new Sqlite(join(at, 'beckon.db')).exec('PRAGMA user_version = 999').close()),
      /newer Beckon/,
    ],
    [await repacked((at) => writeFileSync(join(at, 'beckon.db'), 'x'.repeat(5000))), /database that is damaged/],
  ]) {
    writeFileSync(join(user, 'bad'), bytes);
    expect(await run(user, ['restore', join(user, 'bad')])).toEqual(failure(1, message));
  }
  expect(files()).toEqual(before);
  expect(await json(user, ['keys', 'list'])).toHaveLength(2);
});

test('exports the data and none of the secrets, even those pasted into a chat', async () => {
  const model = await scriptedModel();
  const { url, publicUrl, user } = await beckonForTest({
    env: { ...usingModel(model), BECKON_PRIVATE_TARGETS: new URL(model.url).host },
  });
  const beckon = createClient({ url });
  await beckon.settings.update({
    credentials: { GROQ_API_KEY: 'gsk_groq+key', IMAP_URL: 'imaps://me:mail%20password@imap.test' },
  });
  const bot = await beckon.bots.create({
    name: 'Shop',
    public_chat: true,
    handoff_webhook_url: `${model.url}/hook-token`,
  });
  const trigger = await beckon.triggers.create(bot.id, { task: 'Look.', secret: 'the-senders-secret' });
  const renewed = await beckon.triggers.newSecret(bot.id, trigger.id);
  await beckon.actions.create(bot.id, {
    name: 'find',
    description: 'Finds.',
    url: `${model.url}/find?key=query-token`,
    secret_headers: { Authorization: 'Bearer header-token' },
  });
  const { key } = await beckon.keys.create({ name: 'Olena', role: 'operator' });
  const document = await beckon.knowledge.create(bot.id, { title: 'Returns', text: 'Thirty days.' });
  const visitor = await (await createClient({ url: publicUrl }).send('POST', `/v1/bots/${bot.id}/sessions`)).json();
  await createClient({ url: publicUrl, key: visitor.token }).send(
    'POST',
    `/v1/sessions/${visitor.session_id}/messages`,
    { body: { text: 'Hello' } },
  );
  await beckon.facts.create({ fact: 'Lives in Київ' });
  await beckon.state.replace(bot.id, { marker: 7 });
  const secrets = ['gsk_groq+key', 'mail password', 'the-senders-secret', 'header-token', key, renewed.secret];
  secrets.push(bot.handoff_webhook_secret, bot.visitor_secret, visitor.token);
  await beckon.chats.send((await beckon.chats.create('Keys')).session_id, `Mine: ${secrets.join(', ')}`);
  const { run_id } = await beckon.triggers.test(bot.id, trigger.id, 'Echo: header-token');
  await expect.poll(async () => (await beckon.runs.get(bot.id, run_id)).status).toBe('done');
  await expect.poll(async () => (await beckon.knowledge.get(bot.id, document.id)).status).toBe('ready');

  const { file } = await json(user, ['export', join(user, 'mine.json')]);
  expectPrivate(file);
  const { out } = await run(user, ['export']);
  for (const secret of [...secrets, 'hook-token', 'query-token']) expect(out).not.toContain(secret);
  expect(out).not.toMatch(/"\w*(secret|hash|token)\w*":\s*"/);
  expect(JSON.parse(out)).toMatchObject({
    facts: [{ fact: 'Lives in Київ' }],
    chats: [
      { name: 'Keys', messages: [{ text: `Mine: ${secrets.map(() => '[hidden]').join(', ')}` }, { text: 'Okay.' }] },
    ],
    bots: [
      { companion: true },
      {
        state: { marker: 7 },
        triggers: [{ task: 'Look.' }],
        actions: [{ name: 'find', site: new URL(model.url).origin }],
        knowledge: [{ title: 'Returns', passages: [{ text: 'Thirty days.' }] }],
      },
    ],
    runs: [{ body: 'Echo: [hidden]', answer: 'Okay.', steps: [{ type: 'model' }] }],
    conversations: [{ messages: [{ role: 'visitor', text: 'Hello' }, { role: 'bot' }] }],
  });
});
