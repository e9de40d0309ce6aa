import type { Database } from '../db/schema.ts';
import type { Passage } from '../protocol/knowledge.ts';
import type { Collection, FindOptions } from '../search/open-search.ts';
import { SHOWN, sourceOf } from './document-table.ts';
import { fromEntry } from './passage-entry.ts';

export type FindPassages = (
  botId: string,
  query: string,
  options: FindOptions,
) => Promise<(Passage & { relevant: boolean })[]>;

const MAX_CANDIDATES = 500;

const documentOf = (source: string): string => source.slice(0, source.indexOf('/'));

/** Finds only what is live. While a document is first indexed, that is whatever has been stored so far. */
export function findPassages(db: Database, collectionOf: (botId: string) => Collection): FindPassages {
  return async (botId, query, options) => {
    // Passages on their way in or out can take up places, and then more are asked for.
    for (let limit = options.limit; ; limit *= 4) {
      const hits = await collectionOf(botId).find(query, { ...options, limit });
      if (!hits.length) return [];
      const rows = await db
        .selectFrom('knowledge_documents')
        .select(['id', 'live'])
        .where('id', 'in', [...new Set(hits.map(({ source }) => documentOf(source)))])
        .where('status', 'in', SHOWN)
        .where((row) => row('live', 'is not', null).or('status', '=', 'indexing'))
        .execute();
      const sources = new Set(rows.map(({ id, live }) => sourceOf(id, live ?? 0)));
      const found = hits.filter(({ source }) => sources.has(source));
      if (found.length < options.limit && hits.length === limit && limit < MAX_CANDIDATES) continue;
      return found.slice(0, options.limit).map((hit) => ({
        document_id: documentOf(hit.source),
        ...fromEntry(hit),
        score: hit.score,
        relevant: hit.relevant,
      }));
    }
  };
}
