import { expect, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { run, start } from './run.ts';

test('prints a reply as it comes, keeps what was shown of one cut short, and leaves the orb its chat', async () => {
  const model = await scriptedModel(({ said }) =>
    said === 'Story' ? ['Once upon ', 'a time', new Promise(() => {})] : 'Okay.',
  );
  const beckon = await beckonForTest({ env: usingModel(model) });
  const orb = await connect(beckon, { streaming: true });
  await orb.type('Hello');
  const chat = start(beckon.user, ['chat', 'Story']);
  await expect.poll(() => chat.out).toContain('Once upon a time');
  chat.child.kill('SIGINT');
  expect(await chat.exited).toBe(130);
  const counts = async () => (await beckon.get('/api/sessions')).map(({ message_count }) => message_count);
  await expect.poll(counts).toEqual([2, 2]);
  await orb.type('Again');
  expect(await counts()).toEqual([4, 2]);
});

test('runs a tool only on a yes that is typed after the question', async () => {
  const model = await scriptedModel(({ last }) =>
    last.role === 'tool'
      ? `Result: ${last.content}`
      : last.content === 'y'
        ? 'Yes what?'
        : { call: 'get_current_time', args: {} },
  );
  const { user } = await beckonForTest({ env: { ...usingModel(model), BECKON_HITL_MODE: 'always' } });
  expect((await run(user, ['chat', 'Time?'])).out).toContain('denied');

  const chat = start(user, ['chat', '-i']);
  const asked = (times) => expect.poll(() => chat.err.split('Allow it?').length - 1).toBe(times);
  chat.child.stdin.write('Time?\ny\n');
  await asked(1);
  chat.child.stdin.write('n\nTime?\n');
  await asked(2);
  chat.child.stdin.end('y\n');
  expect(await chat.exited).toBe(0);
  expect(chat.out).toMatch(/^Result: .*denied.*\nYes what\?\nResult: (?!.*denied).*\d{4}/);
});
