import { expect, test } from 'vitest';
import { onPostgres } from '../support/postgres.ts';
import { bodyOf, never, openDoor, signal } from './door.ts';

const door = openDoor({ BECKON_RUN_SECONDS: '4' });
const AGEING = onPostgres
  ? [
      `create function age_run() returns trigger language plpgsql as 'begin new.start_by = 0; return new; end'`,
      'create trigger aged before insert on runs for each row execute function age_run()',
    ]
  : ['create trigger aged after insert on runs begin update runs set start_by = 0; end'];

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
  for (const statement of AGEING) await door.sql(statement);
  const sent = await signal(trigger);
  await door.sql(`drop trigger aged ${onPostgres ? 'on runs' : ''}`);
  expect(sent.status).toBe(502);
  expect((await door.reach(sent, 'failed')).error).toMatch(/could not start within 60 seconds/);
  expect(door.model.requests).toEqual([]);
});
