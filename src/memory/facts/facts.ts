import type { Core } from '../../core.ts';
import { eraseDeleted } from '../../db/erase-deleted.ts';
import type { Commit } from '../../db/group-commit.ts';
import type { Database } from '../../db/schema.ts';
import type { Fact } from '../../protocol/facts.ts';
import type { Collection } from '../../search/open-search.ts';
import { factRow, type NewFact, topicOfFact } from './fact-row.ts';
import { hasOneAnswer } from './topic-of.ts';
import { unlearned } from './unlearned.ts';
import { gistOf } from './wording.ts';

/** The changes that one transaction can make. */
export interface FactEditor {
  trx: Database;
  get(id: string): Promise<Fact | undefined>;
  /** Stores a fact, or returns the stored one that says the same. */
  add(fact: NewFact): Promise<Fact>;
  /** Like `add`, but takes the place of a fact that it plainly contradicts, as a new home does the old one's. */
  learn(fact: NewFact, correcting: boolean): Promise<void>;
  replace(old: Fact, fact: NewFact): Promise<void>;
  remove(old: Fact): Promise<void>;
  /** Keeps what this phrase describes from being learned from what has been said so far. */
  dismiss(phrase: string): Promise<void>;
}

export interface Facts {
  /** Newest first. */
  list(): Promise<Fact[]>;
  /**
   * Makes changes in one commit, and erases the bytes of what they removed. They overrule every message that is still
   * unread, or only those `before` this id.
   */
  edit<Result>(
    work: (editor: FactEditor) => Promise<Result>,
    options?: { commit: Commit; before: number },
  ): Promise<Result>;
}

export const FACT_COLUMNS = ['id', 'fact', 'category', 'confidence', 'created_at'] as const;

/** How much of a fact a clause must hold to be settled by it. In doubt, what was removed must not come back. */
const SHARE_OF_ADDED = 0.6;
const SHARE_OF_REMOVED = 0.5;

export function createFacts({ db, commit, queue, bus }: Core, index: Collection): Facts {
  function editorIn(trx: Database, before: number | undefined, touched: Map<string, { erased: boolean }>): FactEditor {
    const facts = trx.selectFrom('facts').select(FACT_COLUMNS);
    const settle = (text: string, share: number): Promise<void> =>
      unlearned(trx, queue).settle(text, { share, before });
    const dismiss = (phrase: string): Promise<void> => settle(phrase, SHARE_OF_REMOVED);
    const sameAs = (text: string): Promise<Fact | undefined> =>
      facts.where('gist', '=', gistOf(text)).executeTakeFirst();

    async function announce({ id, fact }: Pick<Fact, 'id' | 'fact'>): Promise<void> {
      await index.add(trx, id, [{ key: '', text: fact }]);
      touched.set(id, { erased: touched.has(id) });
    }

    async function retire({ id, fact }: Fact): Promise<void> {
      await index.remove(trx, id);
      await dismiss(fact);
      touched.set(id, { erased: true });
    }

    async function add(fact: NewFact): Promise<Fact> {
      await settle(fact.fact, SHARE_OF_ADDED);
      const known = await sameAs(fact.fact);
      if (known) return known;
      const added = await trx
        .insertInto('facts')
        .values(factRow(fact))
        .returning(FACT_COLUMNS)
        .executeTakeFirstOrThrow();
      await announce(added);
      return added;
    }

    async function remove(old: Fact): Promise<void> {
      await retire(old);
      await trx.deleteFrom('facts').where('id', '=', old.id).execute();
    }

    async function replace(old: Fact, fact: NewFact): Promise<void> {
      const twin = await sameAs(fact.fact);
      if (twin && twin.id !== old.id) await remove(twin);
      await retire(old);
      await settle(fact.fact, SHARE_OF_ADDED);
      const row = factRow({ ...fact, category: fact.category ?? old.category });
      // An inherited `general` says nothing about whether a move is to a place.
      if (old.category === 'general') row.topic = topicOfFact(fact) ?? null;
      await trx
        .updateTable('facts')
        .set({ ...row, id: undefined, created_at: undefined, unindexed: 0 })
        .where('id', '=', old.id)
        .execute();
      await announce({ id: old.id, fact: fact.fact });
    }

    async function learn(fact: NewFact, correcting: boolean): Promise<void> {
      const topic = topicOfFact(fact);
      const rivals = topic ? await facts.where('topic', '=', topic).limit(2).execute() : [];
      const outdated = rivals.length === 1 && (correcting || hasOneAnswer(topic as string)) ? rivals[0] : undefined;
      if (outdated && !(await sameAs(fact.fact))) await replace(outdated, fact);
      else await add(fact);
    }

    return { trx, get: (id) => facts.where('id', '=', id).executeTakeFirst(), add, learn, replace, remove, dismiss };
  }

  return {
    list: () => db.selectFrom('facts').select(FACT_COLUMNS).orderBy('seq', 'desc').execute(),
    async edit(work, options) {
      const touched = new Map<string, { erased: boolean }>();
      const result = await (options?.commit ?? commit)((trx) => work(editorIn(trx, options?.before, touched)));
      if ([...touched.values()].some(({ erased }) => erased)) await eraseDeleted(db);
      for (const id of touched.keys()) bus.publish('facts', id);
      return result;
    },
  };
}
