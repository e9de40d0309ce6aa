import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createClient } from '../../src/index.ts';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { failure, json, run, start } from './run.ts';

test('signs for every scheme, and sends the body byte for byte', async () => {
  const model = await scriptedModel(({ said }) =>
    said.includes('Fail') ? { status: 400, message: 'No.' } : 'Seen\u0007.',
  );
  const { url, user } = await beckonForTest({ env: usingModel(model) });
  const beckon = createClient({ url });
  const bot = await beckon.bots.create({ name: 'Shop' });
  const make = (fields) => beckon.triggers.create(bot.id, { task: 'Look.', ...fields });
  const body = '\ufeff{ "p":"\\u20ac0.57" }\r\n';

  for (const scheme of ['hook', 'github', 'stripe', 'standard']) {
    const { id, secret } = await make({ signature_scheme: scheme });
    const sent = await json(user, ['signal', id, '--scheme', scheme], {
      input: body,
      env: { BECKON_SIGNAL_SECRET: secret },
    });
    expect(sent).toMatchObject({ http_status: 202, status: 'accepted' });
    expect((await beckon.runs.get(bot.id, sent.run_id)).input.endsWith(`:\n${body}`)).toBe(true);
  }

  const waits = await make({ response_mode: 'wait' });
  const file = join(user, 'body');
  writeFileSync(file, Buffer.of(0xff, 0, 0xfe));
  const send = (args, options = undefined) => run(user, ['signal', waits.url, '-s', waits.secret, ...args], options);
  expect(await send(['--file', file])).toMatchObject({ code: 0, out: 'Seen.\n' });
  expect(await send(['Fail'])).toEqual(failure(1, /502: The run run_\w+ failed/));
  expect(await send(['{}', '--scheme', 'github'])).toEqual(failure(1, /401.*X-Hook-Signature/));
  expect(await send([], { input: 'x'.repeat(262_145) })).toEqual(failure(1, /over the limit/));
  expect(await run(user, ['signal', waits.url, '{}'])).toEqual(failure(2, /BECKON_SIGNAL_SECRET/));
});

test('listens for events, checks them with the secrets of its home, and refuses a wrong signature', async () => {
  const user = scratchFolder();
  const listener = start(user, ['listen', '--port', '0']);
  await expect.poll(() => listener.err).toContain('result_url');
  const [, target] = /BECKON_PRIVATE_TARGETS=(\S+)/.exec(listener.err);
  const env = {
    ...usingModel(await scriptedModel(() => 'Done\u001b[0m.\n10:00  resolved')),
    BECKON_PRIVATE_TARGETS: target,
  };
  const beckon = createClient({ url: (await beckonForTest({ user, env })).url });
  const bot = await beckon.bots.create({ name: 'Shop' });
  const trigger = await beckon.triggers.create(bot.id, { task: 'Look.', result_url: `http://${target}/` });
  await beckon.triggers.test(bot.id, trigger.id);

  await expect.poll(() => listener.out).toContain('  answer: Done[0m.\n    10:00  resolved');
  await expect.poll(async () => (await beckon.deliveries.list(bot.id)).items[0].status).toBe('delivered');
  expect((await fetch(`http://${target}/`, { method: 'POST', body: '{"event":"unsigned"}' })).status).toBe(401);
  expect(await run(user, ['listen', '--port', target.split(':')[1]])).toEqual(failure(1, /is taken/));
  listener.child.kill('SIGINT');
  expect(await listener.exited).toBe(130);
  expect(listener.out).not.toContain('unsigned');
});
