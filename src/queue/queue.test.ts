import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { placeForTest, storageForTest, testOnPostgres } from '../../test/support/stored.ts';
import { pendingJobs } from '../db/postgres/pending-jobs.ts';
import { jobTable } from './job-table.ts';
import { openQueue } from './open-queue.ts';

const log = pino({ enabled: false });
const aborted = ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject));

/** A node that works on the queue `q`. `through` stands between it and its commits. */
async function startNode(
  place,
  handler,
  { node = 'one', leaseMs = 60_000, through = (commit) => commit, ...options } = {},
) {
  const { db, commit, postgres } = await storageForTest(place);
  const shared = postgres && { config: postgres.config, node, leaseMs };
  const { queue } = await openQueue({ db, commit: through(commit), log }, shared, onTestFinished);
  onTestFinished(() => queue.stop());
  queue.work('q', 4, handler, options);
  await queue.start();
  return {
    ...queue,
    db,
    commit,
    ask: (key, dueAt) => commit((trx) => queue.enqueue(trx, 'q', key, dueAt)),
    rows: () => (postgres ? pendingJobs(db) : db.selectFrom('jobs').selectAll().execute()),
  };
}

test('a key is worked on by one handler at a time, and requests meanwhile merge into one more look', async () => {
  const hold = Promise.withResolvers();
  const seen = [];
  const queue = await startNode(placeForTest(), async ({ key }) => {
    seen.push(key);
    if (key === 'slow') await hold.promise;
  });
  await queue.ask('slow');
  await expect.poll(() => seen).toEqual(['slow']);
  await Promise.all([queue.ask('slow'), queue.ask('slow'), queue.ask('other')]);
  await expect.poll(() => seen).toEqual(['slow', 'other']);
  await expect.poll(queue.depths).toMatchObject([{ queue: 'q', running: 1 }]);
  hold.resolve();
  await expect.poll(queue.rows).toEqual([]);
  expect(seen).toEqual(['slow', 'other', 'slow']);
});

test('a job waits for its time, comes back when asked to, and is retried after a failure', async () => {
  const times = [];
  const queue = await startNode(placeForTest(), async () => {
    if (times.push(Date.now()) === 1) throw new Error('Not yet.');
    return times.length === 2 ? Date.now() : undefined;
  });
  const dueAt = Date.now() + 300;
  await queue.commit(async (trx) => {
    for (const at of [dueAt + 3_600_000, dueAt, dueAt + 60_000]) await queue.enqueue(trx, 'q', 'key', at);
  });
  await expect.poll(queue.rows).toEqual([]);
  expect(times).toHaveLength(3);
  expect(times[0]).toBeGreaterThanOrEqual(dueAt);
});

test('a request for now is not held behind the later time that a running handler asks for', async () => {
  let looks = 0;
  const queue = await startNode(placeForTest(), async ({ key }) => {
    if (++looks > 1) return;
    await queue.ask(key);
    return Date.now() + 3_600_000;
  });
  await queue.ask('key');
  await expect.poll(queue.rows).toEqual([]);
  expect(looks).toBe(2);
});

test("a request goes with its transaction, which does not take its group's others along", async () => {
  const queue = await startNode(placeForTest(), async () => {});
  const later = Date.now() + 3_600_000;
  const failed = queue.commit(async (trx) => {
    await queue.enqueue(trx, 'q', 'undone', later);
    throw new Error('Changed my mind.');
  });
  await Promise.all([expect(failed).rejects.toThrow('mind'), queue.ask('kept', later)]);
  expect(await queue.rows()).toMatchObject([{ key: 'kept' }]);
});

test('finds the jobs that a command or a restore left in the table', async () => {
  const place = placeForTest();
  await (await storageForTest(place)).commit((trx) => jobTable.request(trx, 'q', 'left', 0));
  const seen = [];
  await startNode(place, async ({ key }) => void seen.push(key));
  await expect.poll(() => seen).toEqual(['left']);
});

test('a stop aborts a job at once unless it drains, and the job is kept', async () => {
  for (const drains of [false, true]) {
    const began = Promise.withResolvers();
    const handler = (job) => {
      began.resolve(job);
      return aborted(job);
    };
    const queue = await startNode(placeForTest(), handler, { drains });
    await queue.ask('key');
    const { signal } = await began.promise;
    const time = new AbortController();
    const stopped = queue.stop({ drained: time.signal });
    expect(signal.aborted).toBe(!drains);
    time.abort();
    await stopped;
    expect(await queue.depths()).toEqual([{ queue: 'q', due: 1, running: 0 }]);
  }
});

test("a new server on a home takes over the last one's job, whose handler can store nothing more", async () => {
  const place = placeForTest();
  const began = Promise.withResolvers();
  let job;
  const old = await startNode(
    place,
    (given) => {
      began.resolve(given);
      return aborted(given);
    },
    { only: () => !job },
  );
  await old.ask('key');
  job = await began.promise;
  const taken = Promise.withResolvers();
  await startNode(place, async () => taken.resolve());
  await taken.promise;
  await expect(job.commit(() => expect.unreachable())).rejects.toThrow(/lease/);
  expect(job.signal.aborted).toBe(true);
});

testOnPostgres('nodes share the work, and one that leaves a queue to the others takes none', async () => {
  const place = placeForTest();
  const hold = Promise.withResolvers();
  const taken = [];
  const start = (node, only) => startNode(place, () => taken.push(node) && hold.promise, { node, only });
  const [idle] = await Promise.all([start('idle', () => false), start('a'), start('b')]);
  await Promise.all(Array.from({ length: 12 }, (_, key) => idle.ask(String(key))));
  await expect.poll(() => taken.toSorted().join('')).toBe('aaaabbbb');
  hold.resolve();
  await expect.poll(idle.rows).toEqual([]);
  expect(taken).toHaveLength(12);
  expect(taken).not.toContain('idle');
});

testOnPostgres('a node that stalls just after a commit learns that it lost the job before it acts', async () => {
  const place = placeForTest();
  const [began, taken] = [Promise.withResolvers(), Promise.withResolvers()];
  let stall;
  const through = (commit) => async (work) => {
    const result = await commit(work);
    await stall;
    return result;
  };
  const handler = (job) => {
    began.resolve(job);
    return aborted(job);
  };
  const stalled = await startNode(place, handler, { leaseMs: 400, through, only: () => !stall });
  await stalled.ask('key');
  const job = await began.promise;
  const stored = Promise.withResolvers();
  stall = taken.promise;
  const refused = expect(job.commit(async () => stored.resolve())).rejects.toThrow(/lease/);
  await stored.promise;
  await startNode(place, async () => taken.resolve(), { node: 'two', leaseMs: 400 });
  await refused;
});
