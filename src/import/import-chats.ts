import type Sqlite from 'better-sqlite3';
import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';
import { unlearned } from '../memory/facts/unlearned.ts';
import type { ImportReport } from '../protocol/import.ts';
import { claimNew } from './claim-new.ts';
import { inBatches } from './in-batches.ts';
import { isoTime } from './iso-time.ts';

interface SourceChat {
  id: string;
  name: string;
  created_at: unknown;
  last_active_at: unknown;
}

interface SourceMessage {
  id: number;
  session_id: string;
  role: 'user' | 'assistant';
  text: string;
  created_at: unknown;
}

const CHATS = `select cast(id as text) as id, coalesce(nullif(trim(name), ''), 'New Chat') as name, created_at, last_active_at
  from sessions where id is not null`;
const MESSAGES = `select id, cast(session_id as text) as session_id, role, cast(content as text) as text, created_at
  from messages where role in ('user', 'assistant') and trim(content) != '' order by id`;

async function addChats(trx: Database, chats: SourceChat[]): Promise<number> {
  const fresh = await claimNew(
    trx,
    'chat',
    chats.map(({ id }) => id),
  );
  if (!fresh.size) return 0;
  const rows = chats
    .filter(({ id }) => fresh.has(id))
    .map((chat) => ({
      ...chat,
      created_at: isoTime(chat.created_at),
      last_active_at: isoTime(chat.last_active_at ?? chat.created_at),
    }));
  const result = await trx
    .insertInto('sessions')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return Number(result.numInsertedOrUpdatedRows);
}

/** Adds those that are new, to the chats that the owner has not deleted since. */
async function addMessages(trx: Database, messages: SourceMessage[]): Promise<number> {
  const chats = await trx
    .selectFrom('imported')
    .innerJoin('sessions', 'sessions.id', 'source_id')
    .select(['id', 'position', 'last_active_at'])
    .where('kind', '=', 'chat')
    .where('source_id', 'in', [...new Set(messages.map(({ session_id }) => session_id))])
    .execute();
  const stored = new Map(chats.map((chat) => [chat.id, chat]));
  const fresh = messages
    .filter(({ id, session_id }) => id > (stored.get(session_id)?.position ?? Number.POSITIVE_INFINITY))
    .map((message) => ({ ...message, created_at: isoTime(message.created_at) }));
  if (!fresh.length) return 0;
  await trx
    .insertInto('messages')
    .values(fresh.map(({ id: _, ...row }) => row))
    .execute();
  for (const [chatId, last] of new Map(fresh.map((message) => [message.session_id, message]))) {
    await trx
      .updateTable('imported')
      .set({ position: last.id })
      .where('kind', '=', 'chat')
      .where('source_id', '=', chatId)
      .execute();
    if (last.created_at <= (stored.get(chatId)?.last_active_at ?? '')) continue;
    await trx.updateTable('sessions').set({ last_active_at: last.created_at }).where('id', '=', chatId).execute();
  }
  return fresh.length;
}

export async function importChats(
  { commit, queue }: Pick<Core, 'commit' | 'queue'>,
  source: Sqlite.Database,
  report: ImportReport,
): Promise<void> {
  for (const chats of inBatches(source.prepare<[], SourceChat>(CHATS).iterate())) {
    report.chats += await commit((trx) => addChats(trx, chats));
  }
  for (const messages of inBatches(source.prepare<[], SourceMessage>(MESSAGES).iterate())) {
    report.messages += await commit((trx) => unlearned(trx, queue).passOver(() => addMessages(trx, messages)));
  }
}
