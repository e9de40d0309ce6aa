import { expect, test } from 'vitest';
import { calling, never, openDoor, signal } from './door.ts';

const door = openDoor({ BECKON_DRAIN_SECONDS: '600' });
const CRM = { call: 'update_crm', args: { note: 'late' } };

test('SIGTERM refuses new signals, lets a caller and a run finish, and keeps the rest for the next start', async () => {
  const finish = Promise.withResolvers();
  door.model.script = () => [finish.promise, 'Finished.'];
  const [queued, waiting] = [await door.trigger(), await door.trigger({ response_mode: 'wait' })];
  const [running, behind] = [await signal(queued), await signal(queued)];
  const caller = signal(waiting);
  await expect.poll(() => door.model.requests.length).toBe(2);
  const stopped = door.beckon.stop();
  await expect.poll(() => fetch(`${door.beckon.publicUrl}/ready`)).toMatchObject({ status: 503 });
  expect((await signal(queued)).status).toBe(503);
  finish.resolve();
  expect([(await caller).body.answer, await stopped, door.model.requests.length]).toEqual(['Finished.', 0, 2]);

  door.settings.BECKON_DRAIN_SECONDS = '0';
  await door.crash();
  for (const run of [running, behind]) await door.reach(run, 'done');
  expect(door.model.requests).toHaveLength(3);
});

test('when the time is up, a caller is told its run, and an outward tool is still waited for', async () => {
  await door.addAction();
  const answered = Promise.withResolvers();
  door.respond = () => answered.promise;
  door.model.script = ({ last }) => (last.role === 'tool' ? never : CRM);
  const caller = signal(await door.trigger({ response_mode: 'wait', tools: ['update_crm'] }));
  await expect.poll(() => door.received.length).toBe(1);
  const stopped = door.beckon.stop();
  const sent = await caller;
  expect([sent.status, sent.body.run_id]).toEqual([502, sent.runId]);
  answered.resolve('Updated.');
  expect(await stopped).toBe(0);

  door.model.script = calling(CRM);
  await door.crash();
  expect((await door.reach(sent, 'done')).answer).toContain('Updated.');
  expect(door.received).toHaveLength(1);
});
