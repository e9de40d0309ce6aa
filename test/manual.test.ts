import { execFile } from 'node:child_process';
import crypto from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SETTING_KEYS } from '../src/settings/keys.ts';
import { scratchFolder } from './support/folders.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { apiAt, startBeckon } from './support/start-beckon.ts';

const root = join(import.meta.dirname, '..');
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(join(root, page), 'utf8');
const examples = (language, pattern) =>
  pages.flatMap((page) =>
    [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, tag, code]) =>
      tag === language && pattern.test(code) ? [[page, code]] : [],
    ),
  );

let model;
let beckon;
let bot;
let visit;

/** An example with this test's addresses and ids. The shop is the scripted model's server, so nothing else is called. */
const localised = (code) =>
  code
    .replace(/(127\.0\.0\.1|localhost):8000/g, new URL(beckon.url).host)
    .replace(/(127\.0\.0\.1|localhost):8100/g, new URL(beckon.publicUrl).host)
    .replaceAll('https://shop.example', new URL(model.url).origin)
    .replace(/BOT_ID|\$BOT\b/g, bot.id)
    .replaceAll('SESSION_ID', visit.session_id)
    .replaceAll('Bearer TOKEN', `Bearer ${visit.token}`);

beforeAll(async () => {
  model = await startScriptedModel();
  beckon = await startBeckon({ env: { ...usingModel(model), BECKON_PRIVATE_TARGETS: new URL(model.url).host } });
  bot = (await beckon.api('POST', '/v1/dashboard/bots', { name: 'Shop', public_chat: true })).body;
  visit = (await apiAt(beckon.publicUrl)('POST', `/v1/bots/${bot.id}/sessions`, {})).body;
});
afterAll(async () => {
  await beckon?.close();
  model.close();
});

test.skipIf(process.platform === 'win32').each(examples('sh', /^[^#]*\bcurl /))(
  'the curl lines of %s succeed',
  async (_, code) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'prices.csv'), 'Item,Price\nTent,90\n');
    const strict = 'set -euo pipefail; curl() { command curl --silent --show-error --fail-with-body "$@"; }\n';
    const { stdout } = await promisify(execFile)('bash', ['-c', strict + localised(code)], { cwd });
    expect(stdout).toMatch(/^\{.*\}$/s);
  },
);

test.each(examples('js', /new WebSocket/))('the socket client of %s prints the answer', async (_, code) => {
  expect((await promisify(execFile)(process.execPath, ['-e', localised(code)])).stdout).toBe('Okay.\n');
});

test.each(examples('js', /from 'beckon'/))('the client of %s makes a run', async (_, code) => {
  const program = localised(code).replace("'beckon'", JSON.stringify(new URL('../src/index.ts', import.meta.url)));
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]);
  expect(stdout).toMatch(/^(queued|running|done)\n$/);
});

test.each(examples('js', /createHmac/))('a visitor signed as in %s is accepted', async (_, code) => {
  const ann = { id: '42', name: 'Ann', email: 'ann@example.com' };
  const given = {
    ...ann,
    crypto,
    createHmac: crypto.createHmac,
    secret: bot.visitor_secret,
    visitorSecret: bot.visitor_secret,
  };
  const visitor_signature = new Function(...Object.keys(given), `${code}; return ${/\w*signature/.exec(code)[0]}`)(
    ...Object.values(given),
  );
  expect(
    (await apiAt(beckon.publicUrl)('POST', `/v1/bots/${bot.id}/sessions`, { visitor: ann, visitor_signature })).status,
  ).toBe(201);
});

test('every link leads to a file, and to a heading if it names one', () => {
  const anchors = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? join(root, dirname(page), file) : join(root, page);
      return existsSync(path) && (!anchor || anchors(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the settings page names every setting', () => {
  expect(SETTING_KEYS.filter((key) => !textOf('docs/settings.md').includes(`\`${key}\``))).toEqual([]);
});

test('the settings page names every variable that the server reads', () => {
  const source = ['src/app.ts', 'src/settings/environment.ts'].map(textOf).join();
  const names = [...new Set(source.match(/\b(BECKON|YUMII)_[A-Z_]+/g))];
  expect(names.filter((name) => !textOf('docs/settings.md').includes(`\`${name}\``))).toEqual([]);
});
