import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { failure, json, run } from './run.ts';

const serving = async (script = undefined) => beckonForTest({ env: usingModel(await scriptedModel(script)) });

test('lists every command, gives each examples, and tells misuse from failure', async () => {
  const user = scratchFolder();
  const { code, out } = await run(user, ['--help']);
  expect(code).toBe(0);
  for (const name of 'chat say mute transcribe signal listen keys config models doctor backup restore export'.split(
    ' ',
  )) {
    expect(out).toMatch(new RegExp(`^  ${name} `, 'm'));
  }
  expect((await run(user, ['help', 'signal'])).out).toContain('Examples:');
  expect(await run(user, ['chta'])).toEqual(failure(2, /no command "chta"/));
  expect(await run(user, ['mute', 'maybe'])).toEqual(failure(2, /on, off/));
  expect(await run(user, ['chat', 'Hi'])).toEqual(failure(3, /No server is running/));
});

test('chats by argument, pipe and line, beside an orb, and prints no control character', async () => {
  const beckon = await serving(({ said }) =>
    said === 'Fail' ? { status: 401, message: 'No.' } : ['\u001b[2JGot ', `${said}\u009b\u202e.`],
  );
  const orb = await connect(beckon, { streaming: true });
  expect(await run(beckon.user, ['chat', 'one', 'two'])).toMatchObject({ code: 0, out: '[2JGot one two.\n' });

  const piped = await run(beckon.user, ['chat', '-c', '--json', 'Sum up:', '-'], { input: 'Київ\n' });
  expect(piped.out).toMatch(/^[^\p{Cc}\u202e]*\n$/u);
  const { session_id, answer } = JSON.parse(piped.out);
  expect(answer).toBe('\u001b[2JGot Sum up: \n\nКиїв\u009b\u202e.');

  const lines = await run(beckon.user, ['chat', '-i', '--chat', session_id], { input: 'a\n\nFail\nb\n' });
  expect(lines).toMatchObject({ code: 1, out: expect.stringMatching(/^\[2JGot a\.\n.*b\.\n$/s) });
  expect(await beckon.get(`/api/sessions/${session_id}/messages`)).toHaveLength(9);
  expect(await run(beckon.user, ['chat', '--chat', 'nope', 'Hi'])).toEqual(failure(1, /no chat with this id/));
  expect(await run(beckon.user, ['chat'])).toEqual(failure(2, /pipe it in/));

  await orb.type('Still there?');
  expect(await json(beckon.user, ['mute'])).toEqual({ muted: true });
});

test('says and mutes through the orb of its own home, and is not fooled by an address left behind', async () => {
  const first = await serving();
  const env = { BECKON_HOME: join(first.user, 'other'), BECKON_LLM_PROVIDER: 'Custom' };
  await beckonForTest({ user: first.user, env });
  const orb = await connect(first, { streaming: true });

  expect((await run(first.user, ['mute'])).out).toBe('Muted.\n');
  expect((await run(first.user, ['mute', 'on'])).out).toBe('Muted.\n');
  expect((await run(first.user, ['mute'])).out).toBe('Listening.\n');
  expect(await run(first.user, ['say'], { input: 'Tea is ready.' })).toMatchObject({ code: 0, out: '' });
  expect((await orb.next('caption')).text).toContain('Tea is ready');
  expect(await run(first.user, ['mute'], { env })).toEqual(failure(3, /Open the orb/));

  // As if another server had taken over both the port and the process id.
  await first.stop('SIGKILL');
  writeFileSync(join(first.home, 'server.json'), readFileSync(join(env.BECKON_HOME, 'server.json')));
  expect(await run(first.user, ['mute'])).toEqual(failure(3, /No server is running/));
});
