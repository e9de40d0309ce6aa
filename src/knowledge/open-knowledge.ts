import type { Core } from '../core.ts';
import type { Passage } from '../protocol/knowledge.ts';
import type { Search } from '../search/open-search.ts';

export interface Knowledge {
  /** Best first. Passages that have nothing to do with the query are left out. */
  search(botId: string, query: string, limit: number): Promise<Passage[]>;
}

export function openKnowledge(_core: Core, _parts: { search: Search }): Knowledge {
  return { search: async () => [] };
}
