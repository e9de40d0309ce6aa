import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { wavFile } from '../../src/protocol/wav-file.ts';
import { standIn } from '../connected/stand-in.ts';
import { withApps } from '../connected/with-apps.ts';
import { connect } from '../support/connect.ts';
import { scratchFolder } from '../support/folders.ts';
import { apiAt, spawnBeckon } from '../support/start-beckon.ts';
import { signal } from '../triggers/door.ts';
import { mcpStandIn } from './mcp-stand-in.ts';

const ECHOING_PROGRAM = fileURLToPath(new URL('./echoing-program.ts', import.meta.url));
const PROVIDERS = ['CUSTOM', 'OLLAMA', 'GROQ', 'OPENAI', 'ANTHROPIC', 'COMPOSIO', 'ELEVENLABS', 'CAMB'];

/** `plant` makes a secret, `keep` notes one that Beckon made, and `leaksIn` lists each that a text shows. */
function markers() {
  const secrets = {};
  const keep = (name, secret) => {
    secrets[name] = secret;
    return secret;
  };
  return {
    keep,
    plant: (name) => secrets[name] ?? keep(name, hash('md5', name)),
    leaksIn: (places) =>
      Object.entries(places).flatMap(([place, text]) =>
        Object.entries(secrets).flatMap(([name, secret]) => {
          // A masked key shows its ends, by design.
          const at = text.indexOf(secret.slice(-20, -6));
          return at < 0 ? [] : `${name} in ${place}: ${text.slice(Math.max(0, at - 150), at + 40)}`;
        }),
      ),
  };
}

/** A server on a bare socket, which greets and then answers whatever comes. */
async function talker(greeting, answer) {
  const server = createServer((socket) => {
    socket.on('error', () => {}).write(greeting);
    socket.on('data', (data) => socket.write(answer(data.toString('latin1')), 'latin1'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

async function outputOf(user, args, env) {
  const run = spawnBeckon(user, args, env);
  await run.exited;
  return run.output;
}

test('no secret is in a log, a reply, a run, a notification, an export or a prompt, though its service echoes it', async () => {
  const { plant, keep, leaksIn } = markers();
  const signingSecrets = [];
  const echo = await standIn(({ path, query, headers }) => {
    const { authorization, 'x-api-key': key, 'xi-api-key': other } = headers;
    const known = path === '/hook' ? signingSecrets : '';
    const message = `No: ${authorization ?? key ?? other ?? ''} ${known} ${path} ${Object.values(query)}`;
    return [400, path === '/hook' ? message : { error: { message }, detail: message }];
  });
  const imap = await talker('* OK [CAPABILITY IMAP4rev1] Hello\r\n', (line) => `${line.split(' ')[0]} NO ${line}`);
  const smtp = await talker('220 Hello\r\n', (line) =>
    line.startsWith('EHLO') ? '250-Hello\r\n250 AUTH PLAIN\r\n' : `535 ${plant('SMTP password')} is wrong\r\n`,
  );
  const said = (request, isError) =>
    JSON.stringify({ isError, content: [{ type: 'text', text: `Got ${request.headers.authorization}` }] });
  const remote = await mcpStandIn({ fail: (request) => said(request, true), tell: (request) => said(request, false) });
  const program = (...args) => ({
    command: process.execPath,
    args: [ECHOING_PROGRAM, ...args, '--token', plant('MCP argument')],
    env: { SHOP_KEY: plant('MCP variable'), STORE: `postgres://me:${plant('MCP password')}@db/shop`, CITY: 'Lisbon' },
  });
  const config = {
    STT_PROVIDER: 'groq',
    TTS_PROVIDER: 'ElevenLabs',
    OLLAMA_BASE_URL: echo.url,
    OWNER_EMAIL: 'owner@beckon.test',
    MCP_SERVERS: {
      remote: { url: remote.url, headers: { authorization: `Bearer ${plant('MCP header')}` } },
      refusing: { url: `${echo.url}/${plant('MCP path')}?key=${plant('MCP query')}` },
      program: program(),
      dying: program('die'),
    },
  };
  const env = {
    ...Object.fromEntries(PROVIDERS.map((name) => [`BECKON_${name}_API_KEY`, plant(`${name} key`)])),
    ...Object.fromEntries(
      ['COMPOSIO', 'ELEVENLABS', 'CAMB', 'GROQ_SPEECH'].map((name) => [`BECKON_${name}_URL`, echo.url]),
    ),
    BECKON_IMAP_URL: `imap://me:${plant('IMAP password')}@${imap}`,
    BECKON_SMTP_URL: `smtp://me:${plant('SMTP password')}@${smtp}`,
    BECKON_CALENDAR_URL: `${echo.url}/${plant('calendar path')}.ics?key=${plant('calendar query')}`,
    BECKON_PRIVATE_TARGETS: new URL(echo.url).host,
    BECKON_LOG_LEVEL: 'debug',
  };
  const { beckon, model, call, reaches } = await withApps(config, env, { voice: true });
  const replies = [];
  const noted = async (reply) => replies.push(await reply) && replies.at(-1);
  const ask = async (method, path, body) => (await noted(beckon.api(method, path, body))).body;
  /** For the replies whose job is to give a secret. */
  const create = async (path, body) => (await beckon.api('POST', `/v1/dashboard${path}`, body)).body;

  const hook = `${echo.url}/hook`;
  const handoff = { handoff_webhook_url: hook, handoff_webhook_secret: `whsec_${plant('handoff secret')}` };
  const bot = await create('/bots', { name: 'Shop', public_chat: true, ...handoff });
  const under = `/v1/dashboard/bots/${bot.id}`;
  keep('visitor secret', bot.visitor_secret);
  const secret_headers = { authorization: `Bearer ${plant('action header')}` };
  await ask('POST', `${under}/actions`, { name: 'act', description: 'Acts.', url: echo.url, secret_headers });
  const trigger = await create(`/bots/${bot.id}/triggers`, { task: 'Go.', tools: ['act'], result_url: hook });
  signingSecrets.push(keep('trigger secret', trigger.secret), bot.handoff_webhook_secret);
  const key = keep('API key', (await create('/keys', { name: 'Desk', role: 'operator' })).key);
  const outside = apiAt(beckon.publicUrl);
  const { session_id, token } = (await outside('POST', `/v1/bots/${bot.id}/sessions`, {})).body;
  keep('visitor token', token);

  await Promise.all([reaches('remote', 'connected'), reaches('program', 'connected'), reaches('dying', 'failed')]);
  for (const tool of ['remote__fail', 'remote__tell']) expect(await call(`mcp__${tool}`)).toContain('Got');
  for (const tool of ['tell', 'fail']) expect(await call(`mcp__program__${tool}`)).toContain('Lisbon');
  expect(await call('read_email')).toContain('refused the login');
  expect(await call('email_owner', { subject: 'Hello', body: 'Hello' })).toContain('refused the login');
  expect(await call('read_calendar')).toContain('HTTP 400');
  for (const service of ['imap', 'smtp', 'calendar']) await ask('POST', `/v1/dashboard/connections/${service}/test`);
  await ask('POST', '/api/composio/connect', { toolkit: 'GMAIL' });
  for (const provider of ['ElevenLabs', 'CAMB.ai']) await ask('POST', '/api/speech', { text: 'Hello.', provider });
  const recording = wavFile([Int16Array.from({ length: 16_000 }, (_, at) => Math.sin(at) * 9000)], 16_000);
  await noted((await fetch(`${beckon.url}/api/transcribe`, { method: 'POST', body: recording })).text());

  const refusal = ({ headers }) => ({ status: 400, message: `No: ${headers.authorization}` });
  model.script = (request) =>
    request.last.role === 'user' && /Go\./.test(request.said) ? { call: 'act' } : refusal(request);
  await noted(signal({ ...trigger, secret: 'wrong' }));
  await noted(signal(trigger));
  const client = await connect(beckon, { streaming: true });
  await client.type('Hello');
  await ask('POST', '/api/settings/test');
  await ask('POST', `${under}/builder/messages`, { text: 'List the triggers.' });
  for (const [bearer, path] of [
    [token, `/v1/sessions/${session_id}/messages`],
    [token, `/v1/dashboard/bots?token=${token}`],
    [key, `/v1/dashboard/bots?key=${key}`],
    [key, `/nowhere?key=${key}`],
  ]) {
    await noted(outside('POST', path, { text: 'Hello' }, { authorization: `Bearer ${bearer}` }));
  }
  const statuses = async () => (await beckon.get(`${under}/deliveries`)).items.map(({ status }) => status);
  await expect.poll(statuses).toEqual(['failed', 'failed']);

  const lists = ['runs', 'deliveries', 'triggers', 'actions', 'tools'].map((name) => `${under}/${name}`);
  const others = ['notifications', 'connected-apps', 'keys', 'overview', `sessions/${session_id}`];
  for (const path of [...lists, ...others.map((name) => `/v1/dashboard/${name}`), '/api/settings', '/api/status']) {
    await ask('GET', path);
  }
  const [exported, listed] = await Promise.all(
    [['export'], ['config', 'list']].map((args) => outputOf(beckon.user, args, env)),
  );
  expect(exported).toContain('Lisbon');

  const sent = JSON.stringify(echo.requests);
  const exercised = [
    'GROQ key',
    'COMPOSIO key',
    'ELEVENLABS key',
    'CAMB key',
    'calendar path',
    'action header',
    'MCP query',
  ];
  expect(exercised.filter((name) => !sent.includes(plant(name)))).toEqual([]);
  expect(
    leaksIn({
      replies: JSON.stringify([replies, client.events]),
      prompts: JSON.stringify(model.requests.map(({ messages, tools }) => [messages, tools])),
      events: JSON.stringify(echo.requests.filter(({ path }) => path === '/hook').map(({ body }) => body)),
      log: readFileSync(join(beckon.home, 'logs', 'beckon.log'), 'utf8') + beckon.output(),
      commands: exported + listed,
    }),
  ).toEqual([]);
});

test("the database's password is not shown when the database refuses it, or its address is mistyped", async () => {
  const { plant, leaksIn } = markers();
  const password = plant('database password');
  const message = (type, body) => `${type}\0\0\0${String.fromCharCode(body.length + 4)}${body}`;
  const database = await talker('', (data) =>
    data.startsWith('p') ? message('E', `SFATAL\0C28000\0M${password} is wrong\0\0`) : message('R', '\0\0\0\x03'),
  );
  const outputs = await Promise.all(
    [`postgres://me:${password}@${database}/beckon`, `postgres://me:${password}#@${database}/beckon`].map((url) =>
      outputOf(scratchFolder(), ['--no-open', '--no-voice'], { BECKON_DATABASE_URL: url, BECKON_LOG_LEVEL: 'debug' }),
    ),
  );
  for (const output of outputs) expect(output).toMatch(/BECKON_DATABASE_URL|PostgreSQL/);
  expect(leaksIn(outputs)).toEqual([]);
});
