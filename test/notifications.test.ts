import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connect } from './support/connect.ts';
import { scratchFolder } from './support/folders.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

/** Beckon, and a way to raise notifications from a chat that is not the live one. */
async function setUp(env = {}) {
  const model = await scriptedModel(({ last }) =>
    last.role === 'user' && last.content.startsWith('[')
      ? JSON.parse(last.content).map((text) => ({ call: 'notify_owner', args: { text } }))
      : 'Okay.',
  );
  const beckon = await beckonForTest({ env: { ...usingModel(model), ...env } });
  const { session_id } = (await beckon.api('POST', '/api/sessions')).body;
  const raise = (...texts) =>
    beckon.api('POST', `/api/sessions/${session_id}/messages`, { text: JSON.stringify(texts) });
  return { model, beckon, raise };
}
const captions = (events) => events.flatMap(({ type, text }) => (type === 'caption' ? text : [])).join(' ');

test('one is shown at once, waits for the reply in progress, is said, and can be asked about', async () => {
  const { model, beckon, raise } = await setUp();
  const client = await connect(beckon, { streaming: true });
  const script = model.script;
  const slow = Promise.withResolvers();
  model.script = (request) => (request.said === 'Think' ? [slow.promise, 'Thought.'] : script(request));
  client.send({ type: 'command', command: 'Think' });
  await client.next('thinking_start');

  await raise(`Order 4417 is delayed. ${'The carrier is looking into it. '.repeat(12)}Tracking code ZX-9.`);
  expect(await client.next('notification')).toMatchObject({ kind: 'message', text: expect.stringContaining('ZX-9') });
  await setTimeout(2000);
  slow.resolve();
  expect(captions(await client.turn())).toBe('Thought.');
  expect(captions(await client.turn())).toMatch(/^Order 4417 is delayed\.(?!.*ZX-9).*\.$/);

  await client.type('Tell me more');
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('ZX-9');
});

test('a burst that was missed is summed up on return, once, and is there to read', async () => {
  const { beckon, raise } = await setUp();
  await raise(...Array.from({ length: 30 }, (_, index) => `Signal ${index} is done.`));
  const client = await connect(beckon);
  expect((await client.next('audio_start')).text).toMatch(
    /^While you were away: You have 30 new notifications.{0,80}$/,
  );
  await client.next('audio_end');
  await setTimeout(2500);
  expect(client.all('audio_start')).toHaveLength(1);

  const { items, next_cursor } = await beckon.get('/v1/dashboard/notifications?limit=20');
  expect(items[0]).toMatchObject({ text: 'Signal 29 is done.', read: false });
  expect((await beckon.get(`/v1/dashboard/notifications?cursor=${next_cursor}`)).items).toHaveLength(10);
  await beckon.api('POST', `/v1/dashboard/notifications/${items[0].id}/read`);
  expect((await beckon.get('/v1/dashboard/notifications?unread=true')).items).toHaveLength(29);
});

test('quiet hours hold speech back until they are over', async () => {
  const { beckon, raise } = await setUp({ BECKON_TIME_ZONE: 'UTC' });
  const hour = new Date().getUTCHours();
  const setHours = (QUIET_HOURS) => beckon.api('PUT', '/api/settings', { text_settings: { QUIET_HOURS } });
  await setHours(`${hour} - ${(hour + 23) % 24}:00`);
  const client = await connect(beckon, { streaming: true });
  await raise('The backup is done.');
  await client.next('notification');
  await setTimeout(2500);
  expect(client.all('audio_start')).toEqual([]);
  await setHours('');
  await raise('So is the report.');
  expect(captions(await client.turn())).toBe('The backup is done. So is the report.');
});

test.runIf(process.platform === 'linux')('with the orb closed it goes to the desktop, as text', async () => {
  const bin = scratchFolder();
  const shown = join(bin, 'shown');
  writeFileSync(join(bin, 'notify-send'), `#!/bin/sh\nprintf '%s|' "$@" > "${shown}"\n`);
  chmodSync(join(bin, 'notify-send'), 0o755);
  const { raise } = await setUp({ PATH: bin + delimiter + process.env.PATH });
  await raise('--help $(true) <b>');
  await expect
    .poll(() => existsSync(shown) && readFileSync(shown, 'utf8'))
    .toMatch(/\|--\|Beckon\|--help \$\(true\) &lt;b>\|$/);
});
