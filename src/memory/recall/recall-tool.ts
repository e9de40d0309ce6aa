import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { Database } from '../../db/schema.ts';
import type { Collection } from '../../search/open-search.ts';
import { type FoundChat, findChats } from './find-chats.ts';
import type { MessageIndex } from './index-messages.ts';
import { quoteLine, spokenLines } from './spoken-lines.ts';
import { untrustedIn } from './untrusted-in.ts';

export interface RecallToolParts {
  db: Database;
  chats: Collection;
  index: MessageIndex;
  when(iso: string): string;
}

const input = z.object({
  query: z.string().trim().min(1).describe('What was talked about, and the month if it is known.'),
});
const MOST_CHATS = 5;
/** The owner is waiting, and a large import may take a minute to index. */
const INDEX_WAIT_MS = 3000;

/** Returns a maker of tools: each run gets its own, which turns untrusted once it has quoted other people's words. */
export function recallTool({ db, chats, index, when }: RecallToolParts): () => Tool {
  async function questionIn(chatId: string): Promise<{ chatId: string; messageId: number } | undefined> {
    const asked = await spokenLines(db, chatId)
      .where('role', '=', 'user')
      .orderBy('id', 'desc')
      .limit(1)
      .executeTakeFirst();
    return asked && { chatId, messageId: asked.id };
  }

  async function excerpt(hit: FoundChat, endId: number): Promise<{ text: string; untrusted: boolean }> {
    const lines = spokenLines(db, hit.session_id).where('id', '<', endId);
    const around = [
      ...(await lines.where('id', '<', hit.messageId).orderBy('id', 'desc').limit(1).execute()),
      ...(await lines.where('id', '>=', hit.messageId).orderBy('id').limit(3).execute()),
    ];
    const quoted = around.map((line) =>
      line.id === hit.messageId ? quoteLine({ ...line, text: hit.text }, 800) : quoteLine(line, 300),
    );
    return {
      text: [`On ${when(hit.at)}:`, ...quoted].join('\n'),
      untrusted: around.some(await untrustedIn(db, hit.session_id)),
    };
  }

  async function recall(query: string, chatId?: string): Promise<{ text: string; untrusted: boolean }[]> {
    await Promise.race([index.catchUp(), setTimeout(INDEX_WAIT_MS, undefined, { ref: false })]);
    const before = chatId ? await questionIn(chatId) : undefined;
    const hits = await findChats(db, chats, query, { limit: MOST_CHATS, before });
    return Promise.all(
      hits.map((hit) => excerpt(hit, hit.session_id === before?.chatId ? before.messageId : Number.MAX_SAFE_INTEGER)),
    );
  }

  return () => {
    const tool: Tool = defineTool({
      name: 'search_past_conversations',
      description: 'Searches earlier chats with the owner, and gives the best matches with their dates.',
      access: 'private',
      input,
      intent: () => 'look through our past chats',
      async run({ query }, { scope }) {
        const excerpts = await recall(query, scope.sessionId);
        tool.untrusted = excerpts.some(({ untrusted }) => untrusted);
        return excerpts.map(({ text }) => text).join('\n\n') || 'No earlier chat mentions that.';
      },
    });
    return tool;
  };
}
