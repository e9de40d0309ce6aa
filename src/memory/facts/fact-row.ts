import type { Insertable } from 'kysely';
import { newId } from '../../db/new-id.ts';
import type { Tables } from '../../db/schema.ts';
import type { Category } from '../../protocol/facts.ts';
import { topicOf } from './topic-of.ts';
import { gistOf } from './wording.ts';

/** Its job adds the rows marked `unindexed` to the search index. */
export const INDEXING_QUEUE = 'index-facts';

export interface NewFact {
  fact: string;
  category?: Category;
  confidence?: number;
}

export function factRow({ fact, category = 'general', confidence = 1 }: NewFact): Insertable<Tables['facts']> {
  return {
    id: newId('fact'),
    fact,
    category,
    confidence,
    gist: gistOf(fact),
    topic: topicOf(fact) ?? null,
    created_at: new Date().toISOString(),
  };
}
