import { expect, test } from 'vitest';
import { bodyOf, never, openDoor, signal } from './door.ts';

const door = openDoor({ BECKON_RUN_SECONDS: '4' });

test('fails in time when the model never answers, tells a caller, and runs the next signal', async () => {
  door.model.script = (request) => (bodyOf(request) === 'stuck' ? never : 'Done.');
  const [queued, waiting] = [await door.trigger(), await door.trigger({ response_mode: 'wait' })];
  const [stuck, next] = [await signal(queued, 'stuck'), await signal(queued)];
  expect((await signal(waiting, 'stuck')).status).toBe(502);
  expect((await door.reach(stuck, 'failed')).error).toMatch(/4 seconds of working time/);
  await door.reach(next, 'done');
});

test('gives 502 to a caller whose run has not started within 60 seconds', async () => {
  door.model.script = () => never;
  const trigger = await door.trigger({ response_mode: 'wait' });
  // Ages each run as it is stored.
  await door.sql('create trigger aged after insert on runs begin update runs set start_by = start_by - 60001; end');
  const sent = await signal(trigger);
  await door.sql('drop trigger aged');
  expect(sent.status).toBe(502);
  expect((await door.reach(sent, 'failed')).error).toMatch(/could not start within 60 seconds/);
  expect(door.model.requests).toEqual([]);
});
