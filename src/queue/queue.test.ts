import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { createGroupCommit } from '../db/group-commit.ts';
import { openDatabase } from '../db/open-database.ts';
import { createQueue } from './queue.ts';

async function setUp() {
  const db = await openDatabase(scratchFolder());
  const commit = createGroupCommit(db);
  onTestFinished(() => db.destroy());
  async function open(handler) {
    const queue = createQueue({ db, commit, log: pino({ enabled: false }) });
    onTestFinished(queue.stop);
    queue.work('q', 4, handler);
    await queue.start();
    return { ...queue, ask: (key, dueAt) => commit((trx) => queue.enqueue(trx, 'q', key, dueAt)) };
  }
  return { db, commit, open, rows: () => db.selectFrom('jobs').selectAll().execute() };
}

test('a key is worked on by one handler at a time, and requests meanwhile merge into one more look', async () => {
  const { open, rows } = await setUp();
  const hold = Promise.withResolvers();
  const seen = [];
  const queue = await open(async ({ key }) => {
    seen.push(key);
    if (key === 'slow') await hold.promise;
  });
  await queue.ask('slow');
  await expect.poll(() => seen).toEqual(['slow']);
  await Promise.all([queue.ask('slow'), queue.ask('slow'), queue.ask('other')]);
  await expect.poll(() => seen).toEqual(['slow', 'other']);
  hold.resolve();
  await expect.poll(rows).toEqual([]);
  expect(seen).toEqual(['slow', 'other', 'slow']);
});

test('a job waits for its time, comes back when asked to, and is retried after a failure', async () => {
  const { open, rows } = await setUp();
  const times = [];
  const queue = await open(async () => {
    if (times.push(Date.now()) === 1) throw new Error('Not yet.');
    return times.length === 2 ? Date.now() : undefined;
  });
  const dueAt = Date.now() + 100;
  await queue.ask('key', dueAt);
  await queue.ask('key', dueAt + 60_000);
  await expect.poll(rows).toEqual([]);
  expect(times).toHaveLength(3);
  expect(times[0]).toBeGreaterThanOrEqual(dueAt);
});

test("a request goes with its transaction, which does not take its group's others along", async () => {
  const { commit, open, rows } = await setUp();
  const queue = await open(async () => {});
  const later = Date.now() + 60_000;
  const failed = commit(async (trx) => {
    await queue.enqueue(trx, 'q', 'undone', later);
    throw new Error('Changed my mind.');
  });
  await Promise.all([expect(failed).rejects.toThrow('mind'), queue.ask('kept', later)]);
  expect(await rows()).toMatchObject([{ key: 'kept' }]);
});

test("a new server takes over a dead one's job, and the old handler can store nothing more", async () => {
  const { open } = await setUp();
  const [began, wake] = [Promise.withResolvers(), Promise.withResolvers()];
  const stalled = await open(async (job) => {
    began.resolve(job);
    await wake.promise;
  });
  await stalled.ask('key');
  const job = await began.promise;
  await new Promise((resolve) => open(async () => resolve()));
  await expect(job.commit(async () => {})).rejects.toThrow(/lease/);
  wake.resolve();
});
