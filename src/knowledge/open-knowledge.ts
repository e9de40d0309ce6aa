import type { Core } from '../core.ts';
import type { Passage } from '../protocol/knowledge.ts';
import type { Collection, Search } from '../search/open-search.ts';
import { createDocuments, queueOf } from './documents.ts';
import { findPassages } from './find-passages.ts';
import { indexDocument } from './index-document.ts';
import { knowledgeRoutes } from './knowledge-routes.ts';
import { knowledgeTools } from './knowledge-tools.ts';
import { openReader } from './reading/open-reader.ts';

export interface Knowledge {
  /** Best first. Passages that have nothing to do with the query are left out. */
  search(botId: string, query: string, limit: number): Promise<Passage[]>;
}

export function openKnowledge(core: Core, { search }: { search: Search }): Knowledge {
  const collectionOf = (botId: string): Collection => search.collection('knowledge', botId);
  const documents = createDocuments(core, collectionOf);
  const find = findPassages(core.db, collectionOf);
  const reader = openReader(core.log);
  core.onStop(reader.close);

  // Jobs that store at once share a commit, so each further one would hold the main thread for longer.
  const handler = indexDocument(core, { documents, reader, collectionOf });
  core.queue.work(queueOf('file'), 2, handler);
  core.queue.work(queueOf('site'), 2, handler);
  core.listeners.dashboard((app) => knowledgeRoutes(app, core, documents, find));
  core.agent.equip(knowledgeTools(core.db, find));

  return {
    async search(botId, query, limit) {
      const found = await find(botId, query, { limit });
      return found.flatMap(({ relevant, ...passage }) => (relevant ? passage : []));
    },
  };
}
