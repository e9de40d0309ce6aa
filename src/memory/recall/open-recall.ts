import { z } from 'zod';
import { ACCESS } from '../../agent/audiences.ts';
import type { Occasion } from '../../agent/toolbox.ts';
import type { Core } from '../../core.ts';
import { CHATS_COLLECTION } from '../../db/migrations/recall.ts';
import { chatHit, searchQuery } from '../../protocol/search.ts';
import type { Search } from '../../search/open-search.ts';
import { findChats } from './find-chats.ts';
import { indexMessages } from './index-messages.ts';
import { recallTool } from './recall-tool.ts';
import { openSummaries } from './summaries.ts';
import { timeFormat } from './time-format.ts';

/** Indexing waits for a lull, so that it adds no write to a turn. A search catches up by itself. */
const LULL_MS = 5000;

export function openRecall(core: Core, { search }: { search: Search }): void {
  const { db, commit, agent, listeners, settings, log } = core;
  const zone = (): string => settings.get('TIME_ZONE');
  const when = timeFormat({ dateStyle: 'full', timeStyle: 'short' }, zone);
  const chats = search.collection(CHATS_COLLECTION);
  const summaries = openSummaries(core, when);
  const index = indexMessages({ db, commit, chats, zone, onIndexed: summaries.request });

  const lull = setTimeout(() => {
    index.catchUp().catch((error: Error) => log.warn({ err: error }, `Chats could not be indexed: ${error.message}`));
  }, LULL_MS).unref();
  core.onStop(core.bus.subscribe('sessions', () => lull.refresh()));
  core.onStop(() => {
    clearTimeout(lull);
    return index.stop();
  });

  listeners.owner.get(
    '/api/search',
    { schema: { querystring: searchQuery, response: { 200: z.array(chatHit) } } },
    async ({ query: { q, limit } }) => {
      await index.catchUp();
      return findChats(db, chats, q, { limit });
    },
  );

  const makeTool = recallTool({ db, chats, index, when });
  // Only saves the work: the agent is what keeps these from other audiences.
  const isPrivate = ({ scope }: Occasion): boolean => ACCESS.private[scope.audience] === 'yes';
  agent.equip({
    tools: (occasion) => (isPrivate(occasion) ? [makeTool()] : []),
    notes: (occasion) => (isPrivate(occasion) ? summaries.notes(occasion.scope.sessionId) : []),
  });
}
