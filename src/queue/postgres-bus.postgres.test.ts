import { sql } from 'kysely';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { storageForTest } from '../../test/support/stored.ts';
import { openPostgresBus } from './postgres-bus.ts';

async function twoNodes() {
  const storage = await storageForTest();
  async function open() {
    const bus = await openPostgresBus(storage.postgres.config, pino({ enabled: false }));
    onTestFinished(bus.close);
    const heard = [];
    bus.subscribe('topic', (id) => heard.push(id));
    return { ...bus, heard };
  }
  return { ...storage, here: await open(), there: await open() };
}

test('every node hears each message once, in order, however many there are', async () => {
  const { here, there } = await twoNodes();
  const ids = Array.from({ length: 2000 }, (_, index) => `${index} "Київ" \0 \\ 😀`);
  for (const id of ids) here.publish('topic', id);
  await expect.poll(() => there.heard.length).toBe(ids.length);
  there.publish('topic', 'last');
  await expect.poll(() => here.heard.at(-1)).toBe('last');
  for (const { heard } of [here, there]) expect(heard).toEqual([...ids, 'last']);
});

test('a message goes with its transaction, and one that is too long is only a hint to look again', async () => {
  const { here, there, commit } = await twoNodes();
  const undone = commit(async (trx) => {
    here.publishOnCommit(trx, 'topic', 'undone');
    throw new Error('Changed my mind.');
  });
  await expect(undone).rejects.toThrow('mind');
  await commit(async (trx) => here.publishOnCommit(trx, 'topic', 'kept'));
  here.publish('topic', 'x'.repeat(9000));
  await expect.poll(() => there.heard).toEqual(['kept', undefined]);
});

test('after its connection was cut, a node is told to look again and hears on', async () => {
  const { here, there, db } = await twoNodes();
  await sql`select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and query like 'listen %'`.execute(db);
  for (const { heard } of [here, there]) await expect.poll(() => heard).toContain(undefined);
  here.publish('topic', 'after');
  await expect.poll(() => there.heard).toContain('after');
});
