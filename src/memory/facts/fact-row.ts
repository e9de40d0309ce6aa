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

/** A move names a new home, unless its category shows that it is to something else, such as Linux. */
export function topicOfFact({ fact, category = 'identity' }: NewFact): string | undefined {
  const topic = topicOf(fact);
  return topic === 'move' && category === 'identity' ? 'home' : topic;
}

export function factRow(given: NewFact): Insertable<Tables['facts']> {
  const { fact, category = 'general', confidence = 1 } = given;
  return {
    id: newId('fact'),
    fact,
    category,
    confidence,
    gist: gistOf(fact),
    topic: topicOfFact(given) ?? null,
    created_at: new Date().toISOString(),
  };
}
