import type { Core } from '../core.ts';
import type { Commit } from '../db/group-commit.ts';
import type { Handler, Job } from '../queue/queue.ts';
import type { Collection, Entry } from '../search/open-search.ts';
import { type Change, changeDocument, findDocument, type Stored, sourceOf } from './document-table.ts';
import { type Documents, TOPIC } from './documents.ts';
import { pagesOf } from './pages-of.ts';
import { toEntry } from './passage-entry.ts';
import type { Reader } from './reading/open-reader.ts';
import { Unreadable } from './reading/unreadable.ts';

interface IndexParts {
  documents: Documents;
  reader: Reader;
  collectionOf(botId: string): Collection;
}

const ENTRIES_A_COMMIT = 20;
const CHARACTERS_A_COMMIT = 8000;
const PUBLISH_EVERY_MS = 250;
const MAX_SITE_PASSAGES = 200_000;
const MAX_WARNINGS = 20;

const NO_TEXT = 'It has no text.';
const NO_TEXT_ON_THE_WEB = 'It has no text. Pages that are drawn by scripts, or that ask not to be indexed, give none.';

const spareSetOf = ({ live }: Stored): number => (live === 0 ? 1 : 0);

/** The handler of a document's job. One that is cut short starts again from the beginning. */
export function indexDocument({ db, bus, http }: Core, { documents, reader, collectionOf }: IndexParts): Handler {
  async function fill(document: Stored, { signal, commit }: Job): Promise<Change> {
    const { id, kind, titled } = document;
    const set = spareSetOf(document);
    const collection = collectionOf(document.bot_id);
    const warnings: string[] = [];
    const warn = (message: string): void => void (warnings.length < MAX_WARNINGS && warnings.push(message));
    let { title } = document;
    let [passages, pages, done, publishedAt] = [0, 0, 0, 0];

    async function store(entries: Entry[], progress: number): Promise<void> {
      signal.throwIfAborted();
      const isDue = Date.now() - publishedAt > PUBLISH_EVERY_MS;
      await commit(async (trx) => {
        await collection.add(trx, sourceOf(id, set), entries);
        if (isDue) await changeDocument(trx, id, ['indexing'], { progress, ...(kind === 'site' && { pages }) });
      });
      if (!isDue) return;
      publishedAt = Date.now();
      bus.publish(TOPIC, id);
    }

    for await (const page of pagesOf(document, documents, { http, reader, signal }, warn)) {
      if (pages++ === 0 && !titled && page.title) title = page.title.slice(0, 300);
      for (const message of page.warnings ?? []) warn(kind === 'site' ? `${page.url}: ${message}` : message);
      const pageTitle = kind === 'site' || pages > 1 ? page.title || page.url || title : title;
      let [batch, characters] = [[] as Entry[], 0];
      for (const [index, { text }] of page.chunks.entries()) {
        batch.push(toEntry(passages++, { title: pageTitle, text, url: page.url ?? null }));
        characters += text.length;
        const share = (index + 1) / page.chunks.length;
        if (share < 1 && batch.length < ENTRIES_A_COMMIT && characters < CHARACTERS_A_COMMIT) continue;
        await store(batch, Math.min(0.99, done + (page.share - done) * share));
        [batch, characters] = [[], 0];
      }
      done = page.share;
      if (done === 1 || passages < MAX_SITE_PASSAGES) continue;
      warn(`The site was read only up to the limit of ${MAX_SITE_PASSAGES.toLocaleString('en')} passages.`);
      break;
    }
    if (!passages) throw new Unreadable([document.url ? NO_TEXT_ON_THE_WEB : NO_TEXT, ...warnings].join(' '));
    const indexed_at = new Date().toISOString();
    return { status: 'ready', live: set, title, warnings, passages, pages: document.url ? pages : null, indexed_at };
  }

  async function index(document: Stored, job: Job): Promise<void> {
    const { id } = document;
    const gone = new AbortController();
    async function notice(from = db): Promise<void> {
      const row = await from.selectFrom('knowledge_documents').select('status').where('id', '=', id).executeTakeFirst();
      if (row?.status !== 'indexing') gone.abort();
    }
    const commit: Commit = (work) =>
      job.commit(async (trx) => {
        await notice(trx);
        gone.signal.throwIfAborted();
        return work(trx);
      });
    const hint = (changed?: string): void => {
      if (!changed || changed === id || changed === document.bot_id) notice().catch(() => {});
    };
    const subscriptions = [TOPIC, 'bots'].map((topic) => bus.subscribe(topic, hint));
    try {
      const signal = AbortSignal.any([job.signal, gone.signal]);
      const outcome = await fill(document, { key: id, signal, commit }).catch((error: unknown): Change => {
        if (!(error instanceof Unreadable)) throw error;
        return { status: 'failed', error: error.message };
      });
      await commit((trx) => changeDocument(trx, id, ['indexing'], { ...outcome, progress: 1 }));
      bus.publish(TOPIC, id);
    } catch (error) {
      if (!gone.signal.aborted) throw error;
    } finally {
      for (const unsubscribe of subscriptions) unsubscribe();
    }
  }

  // Asking for another look now lets other documents go first. The look after indexing clears the replaced passages.
  return async (job) => {
    const document = await findDocument(db, job.key);
    if (!document) return undefined;
    if (document.status === 'receiving' || document.status === 'deleting') {
      return (await documents.purge(document)) ? undefined : Date.now();
    }
    if (!(await documents.clear(document, spareSetOf(document), job.commit))) return Date.now();
    if (document.status !== 'indexing') return undefined;
    await index(document, job);
    return Date.now();
  };
}
