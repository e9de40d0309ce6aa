import type { Database } from '../../db/schema.ts';
import type { ChatHit } from '../../protocol/search.ts';
import type { Collection } from '../../search/open-search.ts';
import { messageIdOf } from './index-messages.ts';

export type FoundChat = ChatHit & { messageId: number };

/** `before` leaves out one chat's messages from an id on. */
export async function findChats(
  db: Database,
  chats: Collection,
  query: string,
  { limit, before }: { limit: number; before?: { chatId: string; messageId: number } },
): Promise<FoundChat[]> {
  const hits = await chats.findSources(query, {
    limit,
    waitMs: 1000,
    except: (source, key) => source === before?.chatId && messageIdOf(key) >= before.messageId,
  });
  const rows = await db
    .selectFrom('messages')
    .innerJoin('sessions', 'sessions.id', 'session_id')
    .select(['messages.id as messageId', 'session_id', 'name', 'messages.created_at as at'])
    .where(
      'messages.id',
      'in',
      hits.map(({ key }) => messageIdOf(key)),
    )
    .execute();
  return hits.flatMap(({ source, text }) =>
    rows.filter((row) => row.session_id === source).map((row) => ({ ...row, text })),
  );
}
