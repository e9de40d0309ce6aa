import { expect, test } from 'vitest';
import { testOnce } from '../support/stored.ts';
import { bodyOf, calling, never, openDoor, signal } from './door.ts';

const door = openDoor();
const CRM = { call: 'update_crm', args: { note: 'late' } };

test('loses no signal that it acknowledged, and goes on from the last finished step', async () => {
  await door.addAction();
  door.model.script = ({ last }) => (last.role === 'tool' ? never : CRM);
  const trigger = await door.trigger({ tools: ['update_crm'] });
  const first = await signal(trigger);
  await expect.poll(() => door.model.requests.length).toBe(2);
  const accepted = [];
  const senders = Array.from({ length: 8 }, async () => {
    for (;;) accepted.push((await signal(trigger)).runId);
  });
  const stopped = Promise.allSettled(senders);
  await expect.poll(() => accepted.length).toBeGreaterThan(50);
  await door.crash(async () => {
    await stopped;
    door.model.script = ({ last }) => (last.role === 'tool' ? 'Resumed.' : never);
  });
  expect((await door.reach(first, 'done')).answer).toBe('Resumed.');
  expect(door.received).toHaveLength(1);
  const stored = new Set();
  for (let cursor = ''; cursor !== null; ) {
    const page = await door.get(`/runs?limit=1000&cursor=${cursor}`);
    for (const { id } of page.items) stored.add(id);
    cursor = page.next_cursor;
  }
  expect(accepted.filter((id) => !stored.has(id))).toEqual([]);
});

test('never repeats an outward tool that had begun, unless the owner approves a retry', async () => {
  await door.addAction();
  door.model.script = calling(CRM);
  door.respond = () => never;
  const sent = await signal(await door.trigger({ tools: ['update_crm'] }));
  await expect.poll(() => door.received.length).toBe(1);
  await door.crash();
  expect((await door.reach(sent, 'failed')).error).toMatch(/update_crm was running. It may have acted/);
  await door.call('POST', `/runs/${sent.runId}/retry`);
  await door.reach(sent, 'waiting');
  expect(door.received).toHaveLength(1);
  door.respond = () => 'Updated.';
  await door.api('POST', `/approvals/${(await door.approvals())[0].id}`, { approve: true });
  await door.reach(sent, 'done');
  expect(door.received).toHaveLength(2);
});

testOnce('does not notify again when a run breaks off just after notify_owner', async () => {
  door.model.script = calling({ call: 'notify_owner', args: { text: 'The parcel is late.' } });
  await door.sql(`create trigger broken before update on run_steps when new.step like '%has been notified%'
    begin select raise(abort, 'Broken off.'); end`);
  const sent = await signal(await door.trigger());
  await door.reach(sent, 'failed');
  await door.sql('drop trigger broken');
  await door.call('POST', `/runs/${sent.runId}/retry`);
  await door.reach(sent, 'done');
  expect(await door.notified('parcel')).toHaveLength(1);
});

test('keeps approvals, and denies one after 24 hours of silence', async () => {
  await door.addAction();
  door.model.script = calling(CRM);
  const trigger = await door.trigger({ name: 'Patient' });
  const [kept, ignored] = [await signal(trigger, 'a'), await signal(trigger, 'b')];
  await door.reach(ignored, 'waiting');
  await door.crash(async () => {
    await door.sql('update approvals set expires_at = created_at where run_id = ?', ignored.runId);
    await door.hurry('runs', ignored.runId);
  });
  expect((await door.reach(ignored, 'done')).answer).toMatch(/did not approve/);
  expect((await door.notified('Patient')).map(({ kind }) => kind)).toEqual([
    'approval_expired',
    'approval',
    'approval',
  ]);
  await door.api('POST', `/approvals/${(await door.approvals())[0].id}`, { approve: true });
  await door.reach(kept, 'done');
  expect(door.received).toHaveLength(1);
});

test('fires missed times once, and delivers a reminder once and on time with no model', async () => {
  const trigger = await door.trigger({ schedule: { cron: '0 0 1 1 *' } });
  const at = new Date(Date.now() + 4000).toISOString();
  const reminder = await door.api('POST', '/reminders', { text: 'Call Ann', schedule: { at } });
  await door.crash(async () => {
    await door.sql('update triggers set next_run_at = ?', Date.now() - 1000 * 86_400_000);
    await door.hurry('schedules', trigger.id);
    await door.hurry('reminders', reminder.body.id);
  });
  await expect.poll(() => door.list('/reminders')).toEqual([]);
  const delivered = await door.notified('Call Ann');
  expect(delivered).toMatchObject([{ kind: 'reminder', text: 'Call Ann' }]);
  expect(delivered[0].created_at >= at).toBe(true);
  await expect.poll(() => door.get('/runs')).toMatchObject({ items: [{ status: 'done' }] });
  expect((await door.get(`/triggers/${trigger.id}`)).next_run_at).toBe(trigger.next_run_at);
  expect(door.model.requests).toHaveLength(1);
});

test("stops a deleted bot's runs at once, and erases its backlog, across a crash too", async () => {
  await door.addAction();
  door.model.script = (request) => (bodyOf(request) === 'ask' ? CRM : never);
  const trigger = await door.trigger();
  const waiting = await signal(trigger, 'ask');
  await door.reach(waiting, 'waiting');
  await Promise.all(Array.from({ length: 300 }, () => signal(trigger)));
  const caller = signal(await door.trigger({ response_mode: 'wait' }));
  await expect.poll(() => door.model.requests.length).toBe(3);
  const left = async () => (await door.sql('select count(*) as runs from runs where bot_id = ?', door.botId)).runs;

  await door.call('DELETE', '');
  expect([await door.approvals(), (await door.call('GET', `/runs/${waiting.runId}`)).status]).toEqual([[], 404]);
  expect((await caller).status).toBe(502);
  await expect.poll(left).toBe(0);

  door.botId = (await door.api('POST', '/bots', { name: 'Next' })).body.id;
  await door.reach(await signal(await door.trigger()), 'running');
  await door.crash(async () => {
    await door.sql('delete from bots where id = ?', door.botId);
    expect(await left()).toBe(1);
  });
  await expect.poll(left).toBe(0);
});
