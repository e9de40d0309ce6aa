// How often search finds the right chats, and what it costs as the history grows.
//
//   npm run bench -- recall [--messages N]
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sql } from 'kysely';
import { pino } from 'pino';
import { createGroupCommit } from '../src/db/group-commit.ts';
import { CHATS_COLLECTION } from '../src/db/migrations/recall.ts';
import { openDatabase } from '../src/db/open-database.ts';
import type { Database } from '../src/db/schema.ts';
import { findChats } from '../src/memory/recall/find-chats.ts';
import { indexMessages } from '../src/memory/recall/index-messages.ts';
import { createBus } from '../src/queue/bus.ts';
import { createQueue } from '../src/queue/queue.ts';
import { openSearch } from '../src/search/open-search.ts';
import { dataDir, modelsDir } from '../test/support/folders.ts';
import { spread } from './spread.ts';

interface History {
  chats: { id: number; date: string; messages: { role: 'user' | 'assistant'; text: string }[] }[];
  questions: { question: string; chats: number[] }[];
}

const { values: flags } = parseArgs({ options: { messages: { type: 'string', default: '100000' } } });
if (!/^[1-9]\d{3,}$/.test(flags.messages)) throw new Error('--messages takes a number from 1000 up.');
const file = join(dataDir ?? join(import.meta.dirname, '../../shared/data'), 'recall', 'locomo.json');
if (!existsSync(file)) throw new Error('Set BECKON_TEST_DATA to a folder that holds recall/locomo.json.');
const histories: History[] = JSON.parse(readFileSync(file, 'utf8'));

async function store(db: Database, id: string, { date, messages }: History['chats'][number]): Promise<void> {
  const at = new Date(`${date.split(' on ').reverse().join(' ')} UTC`).toISOString();
  await db.insertInto('sessions').values({ id, name: id, created_at: at, last_active_at: at }).execute();
  const rows = messages.map(({ role, text }) => ({ session_id: id, role, text, created_at: at }));
  await db.insertInto('messages').values(rows).execute();
}

async function openHome() {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'));
  const db = await openDatabase(home);
  const parts = { db, commit: createGroupCommit(db), log: pino({ level: 'warn' }) };
  const queue = createQueue(parts);
  const cleanups: (() => unknown)[] = [queue.stop];
  const search = openSearch({
    ...parts,
    queue,
    bus: createBus(),
    modelsDir,
    onStop: (cleanup) => cleanups.push(cleanup),
  });
  const chats = search.collection(CHATS_COLLECTION);
  const index = indexMessages({ ...parts, chats, zone: () => 'UTC', onIndexed: async () => {} });
  return {
    db,
    index: index.catchUp,
    find: (query: string) => findChats(db, chats, query, { limit: 10 }),
    diskMb: () => statSync(join(home, 'beckon.db')).size / 1e6,
    async embed(): Promise<void> {
      await queue.start();
      while (await search.unembedded()) await sleep(100);
      await queue.stop();
    },
    async close(): Promise<void> {
      for (const cleanup of [...cleanups, () => db.destroy()]) await cleanup();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** For each question, the share of its right chats among the first 3 and the first 10. */
const found: Record<'words' | 'both', [number, number][]> = { words: [], both: [] };
let embeddingMs = 0;
for (const { chats, questions } of histories) {
  const home = await openHome();
  for (const chat of chats) await store(home.db, String(chat.id), chat);
  await home.index();
  for (const stage of ['words', 'both'] as const) {
    if (stage === 'both') embeddingMs += await timed(home.embed);
    for (const { question, chats: right } of questions) {
      const ids = (await home.find(question)).map(({ session_id }) => Number(session_id));
      const share = (first: number): number =>
        right.filter((id) => ids.slice(0, first).includes(id)).length / right.length;
      found[stage].push([share(3), share(10)]);
    }
  }
  await home.close();
}
const percent = (shares: number[][], at: number): string =>
  `${((100 * shares.reduce((sum, pair) => sum + (pair[at] as number), 0)) / shares.length).toFixed(1)}%`;
const allChats = histories.flatMap(({ chats }) => chats);
const original = allChats.reduce((sum, { messages }) => sum + messages.length, 0);
console.log(`Right chats found, over ${found.both.length} questions`);
console.table({
  'words alone': { 'first 3': percent(found.words, 0), 'first 10': percent(found.words, 1) },
  'words and meaning': { 'first 3': percent(found.both, 0), 'first 10': percent(found.both, 1) },
});
console.log(
  `Embedding ${original} messages took ${(embeddingMs / 1000).toFixed(1)} s, with three starts of the model.\n`,
);

// The large history repeats the small ones, so each copy takes its vector from the first instead of from the model.
const home = await openHome();
const questions = histories.flatMap((history) => history.questions.filter((_, at) => at % 5 === 0));
const stalls = monitorEventLoopDelay({ resolution: 1 });
const sizes: Record<string, object> = {};
let [stored, copies] = [0, 0];
async function grow(size: number): Promise<void> {
  await home.db.transaction().execute(async (trx) => {
    for (; stored < size; copies++) {
      const chat = allChats[copies % allChats.length] as History['chats'][number];
      await store(trx, String(copies), chat);
      stored += chat.messages.length;
    }
  });
}
await grow(original);
await home.index();
await home.embed();
await sql`create temp table known as select text, vector from search_vectors join search_entries e on e.id = entry group by text`.execute(
  home.db,
);
for (const size of [Number(flags.messages) / 10, Number(flags.messages)]) {
  const before = stored;
  await grow(size);
  await sleep(5);
  stalls.reset();
  stalls.enable();
  const indexingMs = await timed(home.index);
  stalls.disable();
  await sql`insert into search_vectors (entry, collection, vector)
    select entry, collection, vector from search_backlog join search_entries on id = entry join known using (text)`.execute(
    home.db,
  );
  await home.db.deleteFrom('search_backlog').execute();
  const firstMs = await timed(() => home.find('What did we talk about?'));
  const times: number[] = [];
  for (const { question } of questions) times.push(await timed(() => home.find(question)));
  const deletingMs = await timed(() =>
    home.db
      .deleteFrom('sessions')
      .where('id', '=', String(copies - 9))
      .execute(),
  );
  const { median, p95 } = spread(times);
  const figures = {
    'messages indexed/s': ((stored - before) * 1000) / indexingMs,
    'p99 stall ms': stalls.percentile(99) / 1e6,
    'first search ms': firstMs,
    'search ms': median,
    'p95 ms': p95,
    'delete a chat ms': deletingMs,
    'disk MB': home.diskMb(),
    'memory MB': process.memoryUsage.rss() / 1e6,
  };
  sizes[size] = Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Math.round(value)]));
}
await home.close();
console.table(sizes);
