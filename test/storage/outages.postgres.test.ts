import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StorageUnavailableError } from '../../src/db/storage-unavailable.ts';
import { failure, run } from '../cli/run.ts';
import { scratchFolder } from '../support/folders.ts';
import { startPostgres } from '../support/postgres.ts';
import { countStored, placeForTest, storageForTest } from '../support/stored.ts';

const addChat = (id) => (trx) =>
  trx.insertInto('sessions').values({ id, name: '', created_at: '', last_active_at: '' }).execute();

/** The same database through a line that can lose the reply to a commit, or be cut. */
async function overLine(place) {
  const url = new URL(place.databaseUrl);
  const [port, sockets] = [Number(url.port), new Set()];
  const line = { losesCommit: false, up: true, cut: () => sockets.forEach((socket) => void socket.destroy()) };
  const proxy = createServer((near) => {
    if (!line.up) return near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far])
      sockets.add(socket.on('error', () => {}).on('close', () => far.end(() => near.destroy())));
    near.pipe(far);
    far.on('data', (bytes) => (line.losesCommit && bytes.includes('COMMIT') ? near.destroy() : near.write(bytes)));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  url.port = proxy.address().port;
  return Object.assign(line, { storage: await storageForTest({ ...place, databaseUrl: url.href }) });
}

test('what one node reads and then writes, no other changes in between', async () => {
  const place = placeForTest();
  const nodes = [await storageForTest(place), await storageForTest(place), await storageForTest(place)];
  async function addNext(trx) {
    const { length } = await trx.selectFrom('sessions').select('id').execute();
    await addChat(String(length))(trx);
  }
  await Promise.all(
    nodes.map(async ({ commit }) => {
      for (let count = 0; count < 30; count++) await commit(addNext);
    }),
  );
  expect(await countStored(place, 'sessions')).toBe(90);
});

test('a group whose commit is not answered is never run again', async () => {
  const place = placeForTest();
  const line = await overLine(place);
  const works = [vi.fn(addChat('a')), vi.fn(addChat('b'))];
  line.losesCommit = true;
  for (const { reason } of await Promise.allSettled(works.map(line.storage.commit))) {
    expect(reason).toBeInstanceOf(StorageUnavailableError);
  }
  for (const work of works) expect(work).toHaveBeenCalledOnce();
  line.losesCommit = false;
  await line.storage.commit(addChat('c'));
  expect(await countStored(place, 'sessions')).toBe(3);
});

test('a node that freezes in a transaction is cut off, and stores nothing when it wakes', async () => {
  const place = placeForTest();
  const [frozen, other] = [await storageForTest(place), await storageForTest(place)];
  const [holding, woken] = [Promise.withResolvers(), Promise.withResolvers()];
  const late = frozen.commit(async (trx) => {
    await addChat('late')(trx);
    const { rows } = await sql`show idle_in_transaction_session_timeout`.execute(trx);
    await sql`set local idle_in_transaction_session_timeout = 200`.execute(trx);
    holding.resolve(rows[0].idle_in_transaction_session_timeout);
    await woken.promise;
  });
  expect(await holding.promise).toBe('8s');
  await other.commit(addChat('other'));
  woken.resolve();
  await expect(late).rejects.toThrow(StorageUnavailableError);
  expect(await frozen.db.selectFrom('sessions').select('id').execute()).toEqual([{ id: 'other' }]);
});

test('there is one owner node, and one that was cut off learns of its successor', async () => {
  const place = placeForTest();
  const [line, second, onOusted] = [await overLine(place), await storageForTest(place), vi.fn()];
  await line.storage.join('owner', onOusted);
  await (await storageForTest(place)).join('public', onOusted);
  await expect(second.join('owner', onOusted)).rejects.toThrow(/Another Beckon is the owner node/);
  line.up = false;
  line.cut();
  await second.join('owner', () => {});
  line.up = true;
  await expect.poll(() => onOusted, { timeout: 60_000 }).toHaveBeenCalledOnce();
});

test('goes on after the database has crashed, with all that was committed', async () => {
  const server = await startPostgres();
  onTestFinished(server.close);
  const place = { home: scratchFolder(), databaseUrl: server.createDatabase() };
  const { db, commit } = await storageForTest(place);
  const read = () => db.selectFrom('sessions').select('id').execute();
  await commit(addChat('before'));
  await server.stop('immediate');
  for (const use of [read, () => commit(addChat('during'))])
    await expect(use()).rejects.toThrow(StorageUnavailableError);
  await server.start();
  await commit(addChat('after'));
  expect(await read()).toEqual([{ id: 'before' }, { id: 'after' }]);
});

test('a wrong address is explained without its password', async () => {
  const { home, databaseUrl } = placeForTest();
  const { host } = new URL(databaseUrl);
  for (const [url, message] of [
    [`postgres://beckon:hunter2@${host}/postgres`, /password authentication failed/],
    [`postgres://beckon:1/hunter2@${host}/postgres`, /percent-encoded/],
    [`mysql://beckon:hunter2@${host}/postgres`, /must be like postgres:/],
  ]) {
    const result = await run(home, ['--no-open', '--no-voice'], { env: { BECKON_DATABASE_URL: url } });
    expect(result).toEqual(failure(1, message));
    expect(result.out + result.err).not.toContain('hunter2');
  }
});
