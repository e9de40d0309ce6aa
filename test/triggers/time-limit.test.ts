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
