// Makes homes/<version>.tar.gz, a backup with something in every table, which later releases must open.
// Run it once for each release: node test/storage/make-home.ts
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { listTables } from '../../src/db/copy/list-tables.ts';
import { createClient } from '../../src/index.ts';
import { startReceiver } from '../support/receiver.ts';
import { isLearning, startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { spawnBeckon, startBeckon } from '../support/start-beckon.ts';
import { countStored, hurryJobs, queryStored, withStored } from '../support/stored.ts';

const { version } = JSON.parse(readFileSync(join(import.meta.dirname, '../../package.json'), 'utf8'));

function script(request) {
  if (isLearning(request)) return { status: 500, message: 'Leaves the messages unlearned.' };
  return request.last.role === 'user' && request.said.endsWith('Outward') ? { call: 'update_crm' } : 'Okay.';
}
const model = await startScriptedModel(script, { memory: true });
const receiver = await startReceiver();
const smtp = createServer((socket) => socket.end('421 Later\r\n'));
await once(smtp.listen(0, '127.0.0.1'), 'listening');
const env = {
  ...usingModel(model),
  BECKON_PRIVATE_TARGETS: receiver.target,
  BECKON_SMTP_URL: `smtp://shop%40example.test:none@127.0.0.1:${smtp.address().port}`,
  BECKON_OWNER_EMAIL: 'shop@example.test',
};
const first = await startBeckon({ env });
let beckon = first;

async function filled(...tables) {
  for (const table of tables) {
    for (let tries = 0; !(await countStored(beckon, table)); tries++) {
      if (tries === 600) throw new Error(`Nothing reached ${table}.`);
      await setTimeout(100);
    }
  }
}

async function furnish(client) {
  mkdirSync(join(first.user, '.yumii'), { recursive: true });
  writeFileSync(join(first.user, '.yumii', 'config.json'), '{"PERSONALITY": "caring"}');
  await client.send('POST', '/api/import/yumii');
  await client.keys.create({ name: 'Olena', role: 'operator' });
  await client.facts.create({ fact: 'Lives in Київ' });
  await client.send('POST', '/v1/dashboard/reminders', {
    body: { text: 'Renew the lease', schedule: { cron: '0 9 1 1 *' } },
  });
  const chat = (await client.chats.create('Holiday')).session_id;
  await client.chats.send(chat, 'I ride the funicular \0 daily 🚡');

  const bot = await client.bots.create({ name: 'Shop', public_chat: true, handoff_webhook_url: receiver.url });
  await client.state.replace(bot.id, { marker: 7 });
  await client.knowledge.create(bot.id, { title: 'Returns', text: 'Tents may be returned within thirty days.' });
  await client.actions.create(bot.id, {
    name: 'update_crm',
    description: 'Updates.',
    method: 'POST',
    url: receiver.url,
  });
  const trigger = await client.triggers.create(bot.id, { name: 'Orders', task: 'Look.', secret: 'the-senders-secret' });
  for (const body of ['Plain', 'Outward']) await client.triggers.test(bot.id, trigger.id, body);

  const url = first.publicUrl;
  const { session_id, token } = await (await createClient({ url }).send('POST', `/v1/bots/${bot.id}/sessions`)).json();
  const visitor = (path, body) =>
    createClient({ url, key: token }).send('POST', `/v1/sessions/${session_id}/${path}`, { body });
  await visitor('messages', { text: 'Where is my tent?' });
  await visitor('escalate', {});
  await visitor('email', { email: 'ann@example.test' });
  await client.send('POST', `/v1/dashboard/sessions/${session_id}/messages`, {
    body: { text: 'It ships today.', operator: 'Bob' },
  });
  await client.send('GET', '/api/search?q=funicular');
  await filled('approvals');
}

/** Stands in for waiting ten minutes. */
async function passTime() {
  const earlier = new Date(Date.now() - 600_000).toISOString();
  await queryStored(beckon, 'update visitor_messages set at = ?', earlier);
  await queryStored(beckon, 'update sessions set last_active_at = ?', earlier);
  for (const queue of ['summaries', 'embeddings', 'visitor-mail']) await hurryJobs(beckon, queue);
  await filled('chat_summaries', 'search_vectors', 'visitor_mails');
}

try {
  await furnish(createClient({ url: first.url }));
  await passTime();
  await first.stop();
  // It is killed with work in hand, so that the backlogs have rows too.
  beckon = await startBeckon({ env, user: first.user });
  const client = createClient({ url: beckon.url });
  await client.chats.send((await client.chats.create('Garden')).session_id, 'The quince is in flower');
  await client.facts.create({ fact: 'Keeps bees' });
  await beckon.stop('SIGKILL');
  await filled(...(await withStored(beckon, listTables)).map(({ name }) => name));
  const backup = spawnBeckon(first.user, [
    'backup',
    join(import.meta.dirname, 'homes', `${version}.tar.gz`),
    '--force',
  ]);
  process.exitCode = await backup.exited;
  console.log(backup.output);
} finally {
  await beckon.stop();
  await first.close();
  for (const server of [model, receiver, smtp]) server.close();
}
