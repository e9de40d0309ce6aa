import type { Core } from '../../core.ts';
import type { Search } from '../../search/open-search.ts';
import { createFactFinder } from './fact-finder.ts';
import { factNotes } from './fact-notes.ts';
import { factRoutes } from './fact-routes.ts';
import { INDEXING_QUEUE } from './fact-row.ts';
import { createFacts } from './facts.ts';
import { learnFromChats } from './learn-from-chats.ts';
import { memoryTool } from './memory-tool.ts';
import { turnOf } from './turn-of.ts';

const INDEXED_AT_ONCE = 25;

/** What the companion knows about its owner: the API, the tool, the prompt's notes, and learning from chats. */
export function openFacts(core: Core, { search }: { search: Search }): void {
  const index = search.collection('facts');
  const facts = createFacts(core, index);
  const finder = createFactFinder(core.db, index);
  const toolFor = memoryTool(facts, finder);

  factRoutes(core.listeners.owner, facts);
  learnFromChats(core, { facts, finder });
  core.agent.equip({
    notes: factNotes(finder, core.settings),
    tools: (occasion) => [toolFor(turnOf(occasion, core.settings))],
  });

  core.queue.work(INDEXING_QUEUE, 1, ({ commit }) =>
    commit(async (trx) => {
      const next = trx.selectFrom('facts').select('seq').where('unindexed', '=', 1).limit(INDEXED_AT_ONCE);
      const rows = await trx
        .updateTable('facts')
        .set({ unindexed: 0 })
        .where('seq', 'in', next)
        .returning(['id', 'fact'])
        .execute();
      for (const { id, fact } of rows) await index.add(trx, id, [{ key: '', text: fact }]);
      return rows.length ? Date.now() : undefined;
    }),
  );
}
