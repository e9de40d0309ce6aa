import { createHmac } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { expect } from 'vitest';
import { listTables } from '../../src/db/copy/list-tables.ts';
import { createClient } from '../../src/index.ts';
import { scratchFolder } from '../support/folders.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { queryStored, withStored } from '../support/stored.ts';

const folder = join(import.meta.dirname, 'homes');
/** One from each release, made by make-home.ts. */
export const RELEASED_HOMES = readdirSync(folder);
export const backupOf = (name) => join(folder, name);

/** A user whose home is as that release left it. */
export async function unpackHome(name) {
  const user = scratchFolder();
  const home = join(user, '.beckon');
  mkdirSync(home);
  await extract({ file: backupOf(name), cwd: home, preserveOwner: false });
  return { user, home };
}

/** Each row of each table that the SQLite home `like` has, in an order that does not depend on the database. */
export async function contentOf(place, like = place) {
  const content = {};
  for (const { name } of await withStored(like, listTables)) {
    // A job's lease and failures are its node's own.
    const rows = await queryStored(place, `select ${name === 'jobs' ? 'queue, key' : '*'} from ${name}`);
    content[name] = rows.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  }
  return content;
}

/** Starts Beckon on a released home's data, and uses whatever of it does not expire. */
export async function expectItToWork(user, env = {}) {
  const beckon = await beckonForTest({ user, env: { ...usingModel(await scriptedModel()), ...env } });
  const client = createClient({ url: beckon.url });
  expect((await beckon.get('/api/facts')).map(({ fact }) => fact)).toEqual(
    expect.arrayContaining(['Keeps bees', 'Lives in Київ']),
  );
  expect(await beckon.get('/api/search?q=funicular')).toMatchObject([{ text: 'I ride the funicular \0 daily 🚡' }]);
  expect((await beckon.get('/api/search?q=quince'))[0]).toMatchObject({ name: 'Garden' });
  expect((await client.keys.list()).items).toMatchObject([{ name: 'Olena' }]);
  const [{ id }] = (await client.bots.list()).items;
  const found = await beckon.api('POST', `/v1/dashboard/bots/${id}/knowledge/search`, { query: 'return a tent' });
  expect(found.body.items).toMatchObject([{ title: 'Returns' }]);

  const [{ url }] = (await client.triggers.list(id)).items;
  const signature = `sha256=${createHmac('sha256', 'the-senders-secret').update('New').digest('hex')}`;
  const reply = await fetch(url, { method: 'POST', body: 'New', headers: { 'x-hook-signature': signature } });
  await expect.poll(() => client.runs.get(id, reply.headers.get('x-run-id'))).toMatchObject({ status: 'done' });
  return beckon;
}
