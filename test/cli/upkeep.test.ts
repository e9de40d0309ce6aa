import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { apiAt, beckonForTest } from '../support/start-beckon.ts';
import { failure, json, run } from './run.ts';

const SECRET = 'gsk_0123456789abcdefghijWXYZ';

test('changes settings with the server down and up, and never prints a secret', async () => {
  const user = scratchFolder();
  const config = (args, options = undefined) => run(user, ['config', ...args], options);
  expect((await config(['set', 'groq_api_key'], { input: `${SECRET}\n` })).out).toBe('GROQ_API_KEY is ••••WXYZ\n');
  expect(JSON.parse(readFileSync(join(user, '.beckon', 'auth.json'), 'utf8'))).toEqual({ GROQ_API_KEY: SECRET });
  expect(await config(['set', 'HITL_MODE', 'sometimes'])).toEqual(failure(1, /external, always, never/));
  expect(await config(['set', `GROQ_API_KEY=${SECRET}`])).toEqual(failure(2, /Beckon: Put a space[^\n]*"="\.\n$/));
  expect(await config(['set', 'GROQ_API_KEY'])).toEqual(failure(2, /config unset/));

  const beckon = await beckonForTest({ user, env: { BECKON_LLM_PROVIDER: 'Custom' } });
  const personality = async () => (await beckon.get('/api/settings')).preferences.PERSONALITY;
  await config(['set', 'PERSONALITY', 'Genki']);
  expect(await personality()).toBe('genki');
  await config(['unset', 'PERSONALITY']);
  expect(await personality()).toBe('caring');
  expect(await config(['set', 'LLM_PROVIDER', 'Groq'])).toEqual(failure(1, /fixed by BECKON_LLM_PROVIDER/));
  const { out } = await config([]);
  expect(out).toMatch(/GROQ_API_KEY +••••WXYZ/);
  expect(out).not.toContain(SECRET);
  expect(await json(user, ['config', 'unset', 'GROQ_API_KEY'])).toMatchObject({ value: '' });
});

test('makes and revokes keys with the server down and up', async () => {
  const user = scratchFolder();
  const admin = await json(user, ['keys', 'create', 'deploy', '--role', 'admin']);
  const beckon = await beckonForTest({ user, env: { BECKON_LLM_PROVIDER: 'Custom' } });
  const operator = (await run(user, ['keys', 'create', 'Olena'])).out.trim();
  const status = async (key) =>
    (await apiAt(beckon.publicUrl, { authorization: `Bearer ${key}` })('GET', '/v1/dashboard/bots')).status;
  expect([await status(admin.key), await status(operator)]).toEqual([200, 403]);
  await json(user, ['keys', 'revoke', admin.id]);
  expect(await status(admin.key)).toBe(401);

  await beckon.stop();
  const [left, ...others] = await json(user, ['keys', 'list']);
  expect([left.name, others]).toEqual(['Olena', []]);
  await json(user, ['keys', 'revoke', left.id]);
  expect(await run(user, ['keys', 'revoke', left.id])).toEqual(failure(1, /no key with this id/));
});

test('removes only the models that Beckon fetched and the settings do not use', async () => {
  const user = scratchFolder();
  const dir = join(user, 'models');
  const env = { BECKON_MODELS_DIR: dir, BECKON_LOCAL_MODEL: 'org/repo/used.gguf' };
  function put(name, downloaded = false) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, 'x'.repeat(1000));
    if (downloaded) writeFileSync(`${path}.downloaded`, `1000 ${statSync(path).mtimeMs}`);
    return path;
  }
  const kept = [put('derived/whisper-base-v1/a'), put('org/repo/used.gguf', true), put('org/repo/mine.gguf')];
  const gone = [put('derived/whisper-tiny-v1/a'), put('org/repo/old.gguf', true), put('engines/llama-000000000000/a')];

  const { models, missing } = await json(user, ['models', 'list'], { env });
  expect(models).toContainEqual(
    expect.objectContaining({ name: 'derived/whisper-base-v1', bytes: 1000, used_for: ['hearing'] }),
  );
  expect(missing).toContainEqual({ name: expect.stringMatching(/^derived\/piper-/), used_for: ['voice'] });
  expect(await run(user, ['models', 'remove'], { env })).toEqual(failure(2, /--yes/));
  const mistyped = { env: { ...env, BECKON_LOCAL_MODEL: 'qwen' } };
  expect(await run(user, ['models', 'remove', '--yes'], mistyped)).toEqual(failure(1, /no embedded model "qwen"/));
  expect(await json(user, ['models', 'remove', '--yes'], { env })).toMatchObject({ bytes: 3000 });
  expect([kept.filter(existsSync), gone.filter(existsSync)]).toEqual([kept, []]);
});

test('the doctor passes a sound home, and names each fault of another', async () => {
  const model = await scriptedModel();
  const beckon = await beckonForTest({ env: usingModel(model) });
  async function examine(env = {}) {
    const { code, out } = await run(beckon.user, ['doctor', '--json'], { env });
    return {
      code,
      ...Object.fromEntries(JSON.parse(out).checks.map(({ name, ...check }) => [name, Object.values(check).join(' ')])),
    };
  }
  expect(await examine()).toMatchObject({
    code: 0,
    Database: expect.stringMatching(/^ok It is sound/),
    'Owner port': `ok Beckon is at ${beckon.url}`,
    Mind: 'ok Custom (scripted) answers.',
    Calendar: expect.stringMatching(/^off/),
  });

  await beckon.stop();
  model.script = () => ({ status: 401, message: 'Wrong key.' });
  chmodSync(beckon.home, 0o755);
  const path = join(beckon.home, 'beckon.db');
  writeFileSync(path, readFileSync(path).fill(7, 40_000, 60_000));
  const broken = {
    ...usingModel(model),
    BECKON_PORT: new URL(model.url).port,
    BECKON_CALENDAR_URL: `${model.url}/secret.ics`,
  };
  expect(await examine({ ...broken, BECKON_MODELS_DIR: join(beckon.user, 'none') })).toMatchObject({
    code: 1,
    Home: expect.stringMatching(/^warn.*chmod/),
    Database: expect.stringMatching(/^fail.*damaged.*beckon restore/),
    'Owner port': expect.stringMatching(/^fail.*BECKON_PORT/),
    Models: expect.stringMatching(/^warn.*hearing.*beckon models download/),
    Mind: expect.stringMatching(/^fail.*key/i),
    Calendar: expect.stringMatching(/^fail(?!.*secret).*CALENDAR_URL/),
  });
  writeFileSync(join(beckon.home, 'config.json'), '{');
  expect((await examine()).Settings).toMatch(/^fail.*config\.json is damaged/);
});
