import type { Database } from '../../db/schema.ts';

/**
 * Tells which of a chat's messages may hold other people's words: those marked so, and every reply from the first of
 * those on, since a reply may repeat what the model has read.
 */
export async function untrustedIn(
  db: Database,
  chatId: string,
): Promise<(message: { id: number; role: string; untrusted: number }) => boolean> {
  const first = await db
    .selectFrom('messages')
    .select('id')
    .where('session_id', '=', chatId)
    .where('untrusted', '=', 1)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  return ({ id, role, untrusted }) => untrusted === 1 || (role !== 'user' && first !== undefined && id > first.id);
}
