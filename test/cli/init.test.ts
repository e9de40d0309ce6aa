import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel } from '../support/scripted-model.ts';
import { apiAt, beckonForTest } from '../support/start-beckon.ts';
import { failure, run } from './run.ts';

const guarded = ({ headers }) => (headers.authorization === 'Bearer right' ? 'Okay.' : { status: 401, message: 'No.' });
const choosing = (model) => ['init', '--provider', 'custom', '--base-url', model.url, '--model', 'scripted'];
const PORTS = ['--port', '8031', '--public-port', '8131'];
const FILES = [
  'config.json',
  'auth.json',
  'beckon.env',
  'deploy/beckon.service',
  'deploy/Caddyfile',
  'deploy/nginx.conf',
];
const filesOf = (user, names = FILES) => names.map((name) => readFileSync(join(user, '.beckon', name), 'utf8'));

test('init --server makes a home that serves, and a second run changes nothing', async () => {
  const model = await scriptedModel(guarded);
  const user = scratchFolder();
  const env = { BECKON_HOME: join(user, '.beckon'), BECKON_PRIVATE_TARGETS: 'nas.lan:80' };
  const words = [...choosing(model), '--key-file', '-', '--url', 'Shop.example:8443', '--voice', ...PORTS];
  const first = await run(user, words, { input: 'right\n', env });
  expect(first).toMatchObject({ code: 0, out: expect.stringMatching(/^bk_\w+\n$/) });
  expect(first.err).toMatch(/ssh -N -L 8080:127\.0\.0\.1:8031 .*@shop\.example/);
  expect(readdirSync(user)).toEqual(['.beckon']);

  const written = filesOf(user);
  const [, , variables, unit, caddy, nginx] = written;
  expect(variables).toContain('\nBECKON_PRIVATE_TARGETS=nas.lan:80\n');
  expect(unit).toMatch(/^ExecStart=.*beckon\.js"? --no-open$/m);
  expect(unit).not.toContain('/var/lib/beckon');
  expect(caddy).toMatch(/^shop\.example:8443 \{\s+reverse_proxy 127\.0\.0\.1:8131 /m);
  expect(nginx).toMatch(/server 127\.0\.0\.1:8131;.*listen 8443 ssl.*server_name shop\.example;/s);
  expect(written.join() + first.err).not.toContain(first.out.trim());

  const unset = { BECKON_PORT: undefined, BECKON_PUBLIC_PORT: undefined };
  expect(await run(user, ['init', '--server'], { env: unset })).toMatchObject({ code: 0, out: '' });
  expect(filesOf(user)).toEqual(written);

  const beckon = await beckonForTest({ user });
  expect(await beckon.get('/api/status')).toMatchObject({
    provider: 'Custom',
    public_url: 'https://shop.example:8443',
  });
  expect((await apiAt(beckon.url)('POST', '/api/settings/test')).body).toEqual({ ok: true });
  expect((await beckon.get('/v1/dashboard/keys')).items).toMatchObject([{ role: 'admin' }]);
});

test('a model that fails its check replaces nothing, and is never sent the key of another', async () => {
  const [model, other] = [await scriptedModel(guarded), await scriptedModel(guarded)];
  const user = scratchFolder();
  writeFileSync(join(user, 'key'), 'right');
  expect(await run(user, [...choosing(model), '--key-file', join(user, 'key')])).toMatchObject({ code: 0, out: '' });
  const saved = filesOf(user, FILES.slice(0, 2));

  expect(await run(user, choosing(other))).toEqual(failure(1, /Nothing was changed/));
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(filesOf(user, FILES.slice(0, 2))).toEqual(saved);
  expect(readdirSync(join(user, '.beckon')).sort()).toEqual(['auth.json', 'config.json']);
});

test.each([
  [['--provider', 'Groq', '--no-check'], 2, /Groq needs --key-file/],
  [['--url', 'shop.example;include', ...PORTS], 1, /must be like https:/],
  [['--port', '8100', '--public-port', '8100'], 1, /two fixed ports/],
])('init %j says what is wrong', async (words, code, message) => {
  expect(await run(scratchFolder(), ['init', ...words])).toEqual(failure(code, message));
});
