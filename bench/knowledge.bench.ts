// How often the right paragraph comes first, and what indexing and searching cost as knowledge grows.
//
//   npm run bench -- knowledge [--paragraphs N] [--embed-all]
//
// Embedding the large set takes many minutes, so without --embed-all it is searched while that is still under way.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import type { KnowledgeDocument, Passage } from '../src/protocol/knowledge.ts';
import { dataDir, modelsDir } from '../test/support/folders.ts';
import { launchBeckon } from './launch-beckon.ts';
import { spread } from './spread.ts';

interface Article {
  title: string;
  paragraphs: { context: string; qas: { question: string }[] }[];
}

const { values: flags } = parseArgs({
  options: { paragraphs: { type: 'string', default: '24000' }, 'embed-all': { type: 'boolean' } },
});
if (!/^[1-9]\d{3,}$/.test(flags.paragraphs)) throw new Error('--paragraphs takes a number from 1000 up.');
const file = join(dataDir ?? join(import.meta.dirname, '../../shared/data'), 'knowledge', 'xquad.en.json');
if (!existsSync(file)) throw new Error('Set BECKON_TEST_DATA to a folder that holds knowledge/xquad.en.json.');
const articles: Article[] = JSON.parse(readFileSync(file, 'utf8')).data;
const paragraphs = articles.flatMap((article) => article.paragraphs);

const PARAGRAPHS_A_FILLER = 2000;
const EMBEDDING_PATIENCE_MS = 90_000;

const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'));
// Groq with no key is a language model that is never loaded or called.
const beckon = await launchBeckon({ BECKON_HOME: home, BECKON_MODELS_DIR: modelsDir, BECKON_LLM_PROVIDER: 'Groq' });
process.once('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

async function call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  const sent =
    body instanceof FormData
      ? { body }
      : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const response = await fetch(`${beckon.url}/v1/dashboard${path}`, { method, ...sent });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json() as Promise<Reply>;
}

const bot = await call<{ id: string }>('POST', '/bots', { name: 'Bench' });
const base = `/bots/${bot.id}/knowledge`;

/** Uploads files, waits until all are ready, and meanwhile times how long the server takes to answer at all. */
async function index(files: [name: string, paragraphs: string[]][]): Promise<{ seconds: number; waits: number[] }> {
  const start = performance.now();
  const ids: string[] = [];
  for (const [name, texts] of files) {
    const form = new FormData();
    form.append('file', new Blob([texts.join('\n\n')]), `${name}.txt`);
    ids.push((await call<KnowledgeDocument>('POST', base, form)).id);
  }
  const waits: number[] = [];
  while (ids.length) {
    const askedAt = performance.now();
    const { status, error } = await call<KnowledgeDocument>('GET', `${base}/${ids[0]}`);
    waits.push(performance.now() - askedAt);
    if (error) throw new Error(error);
    if (status === 'ready') ids.shift();
    else await sleep(20);
  }
  return { seconds: (performance.now() - start) / 1000, waits };
}

/** Waits for at most `patienceMs`, and gives how many passages still have no embedding. */
async function embed(patienceMs: number): Promise<number> {
  const db = new Sqlite(join(home, 'beckon.db'), { readonly: true });
  const left = (): number => db.prepare('select count(*) from search_backlog').pluck().get() as number;
  for (const start = Date.now(); left() && Date.now() - start < patienceMs; ) await sleep(100);
  const count = left();
  db.close();
  return count;
}

const bare = (text: string): string => text.normalize().replace(/[\s\u00ad\u200b\ufeff]/g, '');

/** A passage counts for the paragraph in which it begins, even if it goes on into the next. */
async function ask(every: number): Promise<{ right: number; times: number[] }> {
  const questions = paragraphs.flatMap(({ context, qas }) => qas.map(({ question }) => ({ context, query: question })));
  const times: number[] = [];
  let right = 0;
  for (const { context, query } of questions.filter((_, at) => at % every === 0)) {
    const start = performance.now();
    const { items } = await call<{ items: Passage[] }>('POST', `${base}/search`, { query, limit: 5 });
    times.push(performance.now() - start);
    if (items[0] && bare(context).includes(bare(items[0].text).slice(0, 100))) right++;
  }
  return { right, times };
}

async function measure(files: Parameters<typeof index>[0], patienceMs: number, every: number): Promise<object> {
  const { seconds, waits } = await index(files);
  const start = performance.now();
  const unembedded = await embed(patienceMs);
  const embedding = (performance.now() - start) / 1000;
  const { right, times } = await ask(every);
  const rounded = (value: number): number => Number(value.toFixed(1));
  return {
    questions: times.length,
    'right first %': rounded((100 * right) / times.length),
    'indexing s': rounded(seconds),
    'reply meanwhile, p95 ms': rounded(spread(waits).p95),
    'embedding s': rounded(embedding),
    'not embedded': unembedded,
    'search ms': rounded(spread(times).median),
    'p95 ms': rounded(spread(times).p95),
  };
}

/** Paragraphs of the real ones' length and words, drawn at random, so that every query's words are common in them. */
function filler(count: number): [string, string[]][] {
  const words = paragraphs.flatMap(({ context }) => context.split(/\s+/));
  let seed = 1;
  function word(): string | undefined {
    seed = (seed * 48271) % 2147483647;
    return words[seed % words.length];
  }
  const texts = Array.from({ length: count }, () =>
    Array.from({ length: words.length / paragraphs.length }, word).join(' '),
  );
  return Array.from({ length: Math.ceil(count / PARAGRAPHS_A_FILLER) }, (_, at) => [
    `Filler ${at}`,
    texts.slice(at * PARAGRAPHS_A_FILLER, (at + 1) * PARAGRAPHS_A_FILLER),
  ]);
}

const real = articles.map((article): [string, string[]] => [
  article.title.replaceAll('_', ' '),
  article.paragraphs.map(({ context }) => context),
]);
const small = await measure(real, flags['embed-all'] ? Infinity : EMBEDDING_PATIENCE_MS, 1);
const more = filler(Number(flags.paragraphs) - paragraphs.length);
const large = await (flags['embed-all'] ? measure(more, Infinity, 1) : measure(more, 0, 4));
await beckon.stop();
console.table({ [paragraphs.length]: small, [flags.paragraphs]: large });
