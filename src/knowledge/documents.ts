import type { Core } from '../core.ts';
import { eraseDeleted } from '../db/erase-deleted.ts';
import { newId } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import type { KnowledgeDocument } from '../protocol/knowledge.ts';
import type { Page, PageQuery } from '../protocol/page.ts';
import type { Collection } from '../search/open-search.ts';
import { CONNECTION_LIMITS } from '../server/connection-limits.ts';
import { HttpError } from '../server/http-error.ts';
import { type Change, changeDocument, type Fields, fromRow, SHOWN, type Stored, sourceOf } from './document-table.ts';
import { inParts } from './in-parts.ts';

/** Stores a text or a file. */
export type Keep = (bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) => Promise<void>;

/** Each change is published on the `knowledge_documents` topic, with the document's id. */
export interface Documents {
  /** Resolves once the document and its job are on disk. If `describe` fails, nothing is kept. */
  add(botId: string, kind: Stored['kind'], describe: (keep: Keep) => Promise<Change>): Promise<KnowledgeDocument>;
  list(botId: string, query: PageQuery): Promise<Page<KnowledgeDocument>>;
  /** These three fail with a 404. */
  get(botId: string, id: string): Promise<KnowledgeDocument>;
  reindex(botId: string, id: string): Promise<KnowledgeDocument>;
  delete(botId: string, id: string): Promise<void>;
  /** What was kept, in parts. */
  bytesOf(id: string): AsyncIterable<Uint8Array>;
  /** Removes one of a document's sets of passages for a short while, and says whether that was enough. */
  clear(document: Pick<Stored, 'id' | 'bot_id'>, set: number, commit: Core['commit']): Promise<boolean>;
  /** Likewise, for all trace of a document. */
  purge(document: Pick<Stored, 'id' | 'bot_id'>): Promise<boolean>;
}

export const TOPIC = 'knowledge_documents';
/** Sites take long, so they wait apart from the rest. */
export const queueOf = (kind: Stored['kind']): string => (kind === 'site' ? 'knowledge_site' : 'knowledge');

/** When to clear away an upload that a crash has cut short. */
const ABANDONED_MS = 2 * CONNECTION_LIMITS.requestMs;
const CLEARING_MS = 2000;

const BLANK: Fields = {
  title: '',
  titled: false,
  url: null,
  error: null,
  warnings: [],
  progress: 0,
  passages: 0,
  pages: null,
  bytes: null,
  indexed_at: null,
};

const missing = (): HttpError => new HttpError(404, 'This bot has no knowledge with this id.');

export function createDocuments(
  { db, commit, queue, bus, bots }: Core,
  collectionOf: (botId: string) => Collection,
): Documents {
  const shownOf = (botId: string) =>
    db.selectFrom('knowledge_documents').selectAll().where('bot_id', '=', botId).where('status', 'in', SHOWN);

  async function get(botId: string, id: string): Promise<KnowledgeDocument> {
    const row = await shownOf(botId).where('id', '=', id).executeTakeFirst();
    if (!row) throw missing();
    return fromRow(row) as KnowledgeDocument;
  }

  /** Changes a document's status, and has its job look at it. */
  async function move(id: string, kind: Stored['kind'], from: readonly Stored['status'][], to: Change): Promise<void> {
    // Whoever asks for a deletion begins it, and the job does whatever is left.
    const dueAt = Date.now() + (to.status === 'deleting' ? CLEARING_MS : 0);
    await commit(
      async (trx) => (await changeDocument(trx, id, from, to)) && queue.enqueue(trx, queueOf(kind), id, dueAt),
    );
    bus.publish(TOPIC, id);
  }

  const clear: Documents['clear'] = ({ id, bot_id }, set, commitStep) =>
    collectionOf(bot_id).erase(sourceOf(id, set), commitStep, CLEARING_MS);

  const purge: Documents['purge'] = async (document) => {
    const parts = await db
      .selectFrom('knowledge_files')
      .select('part')
      .where('document_id', '=', document.id)
      .execute();
    for (const { part } of parts) {
      await commit((trx) =>
        trx.deleteFrom('knowledge_files').where('document_id', '=', document.id).where('part', '=', part).execute(),
      );
    }
    for (const set of [0, 1]) if (!(await clear(document, set, commit))) return false;
    await commit((trx) => trx.deleteFrom('knowledge_documents').where('id', '=', document.id).execute());
    await eraseDeleted(db);
    return true;
  };

  return {
    async add(bot_id, kind, describe) {
      const id = newId('doc');
      const row = { id, bot_id, kind, fields: JSON.stringify(BLANK), created_at: new Date().toISOString() };
      let bytes: number | null = null;
      try {
        await commit(async (trx) => {
          await trx
            .insertInto('knowledge_documents')
            .values({ ...row, status: 'receiving' })
            .execute();
          await queue.enqueue(trx, queueOf(kind), id, Date.now() + ABANDONED_MS);
        });
        const change = await describe(async (pieces) => {
          let part = 0;
          for await (const piece of inParts(pieces)) {
            const values = { document_id: id, part: part++, bytes: piece };
            await commit((trx) => trx.insertInto('knowledge_files').values(values).execute());
            bytes = (bytes ?? 0) + piece.length;
          }
        });
        await move(id, kind, ['receiving'], { ...change, bytes, status: 'indexing' });
      } catch (error) {
        await purge(row);
        // A bot that has gone meanwhile is a 404, rather than a broken constraint.
        await bots.get(bot_id);
        throw error;
      }
      return get(bot_id, id);
    },
    list: (botId, query) => pageOf(shownOf(botId), query, (row) => fromRow(row) as KnowledgeDocument),
    get,
    async reindex(botId, id) {
      const { kind } = await get(botId, id);
      await move(id, kind, ['ready', 'failed'], { status: 'indexing', progress: 0, error: null });
      return get(botId, id);
    },
    async delete(bot_id, id) {
      const { kind } = await get(bot_id, id);
      await move(id, kind, SHOWN, { status: 'deleting' });
      await purge({ id, bot_id });
    },
    async *bytesOf(id) {
      const parts = db.selectFrom('knowledge_files').select('bytes').where('document_id', '=', id);
      for (let part = 0; ; part++) {
        const row = await parts.where('part', '=', part).executeTakeFirst();
        if (!row) return;
        yield row.bytes;
      }
    },
    clear,
    purge,
  };
}
