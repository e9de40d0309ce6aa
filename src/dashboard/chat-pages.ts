import { z } from 'zod';
import { pageOf } from '../db/page-of.ts';
import type { Database } from '../db/schema.ts';
import { chatLine, chatLinesQuery } from '../protocol/dashboard.ts';
import { page, pageQuery } from '../protocol/page.ts';
import { type Session, session } from '../protocol/sessions.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';

const params = z.object({ id: z.string() });
const LINES_AFTER_MATCH = 20;
const TOOL_RESULT_CHARACTERS = 2000;

/** The owner's chats a page at a time. `/api/sessions` gives them whole, which is too much to read at every turn. */
export function chatPages(app: Listener, db: Database): void {
  const chats = db.selectFrom('sessions').select(['id', 'name', 'created_at', 'last_active_at']);

  async function counted(chat: Omit<Session, 'message_count'>): Promise<Session> {
    const { count } = await db
      .selectFrom('messages')
      .select(db.fn.countAll<number>().as('count'))
      .where('role', 'in', ['user', 'assistant'])
      .where('session_id', '=', chat.id)
      .executeTakeFirstOrThrow();
    return { ...chat, message_count: Number(count) };
  }

  async function chatOf(id: string): Promise<Omit<Session, 'message_count'>> {
    const chat = await chats.where('id', '=', id).executeTakeFirst();
    if (!chat) throw new HttpError(404, 'There is no such chat. It may have been deleted.');
    return chat;
  }

  app.get(
    '/v1/dashboard/chats',
    { schema: { querystring: pageQuery, response: { 200: page(session) } } },
    async ({ query: { limit, cursor } }) => {
      const offset = Number(cursor ?? 0);
      const rows = await chats
        .orderBy('last_active_at', 'desc')
        .orderBy('id')
        .limit(limit + 1)
        .offset(offset)
        .execute();
      const items = await Promise.all(rows.slice(0, limit).map(counted));
      return { items, next_cursor: rows.length > limit ? String(offset + limit) : null };
    },
  );

  app.get('/v1/dashboard/chats/:id', { schema: { params, response: { 200: session } } }, async (request) =>
    counted(await chatOf(request.params.id)),
  );

  app.get(
    '/v1/dashboard/chats/:id/lines',
    { schema: { params, querystring: chatLinesQuery, response: { 200: page(chatLine) } } },
    async ({ params: { id }, query: { at, cursor, limit } }) => {
      await chatOf(id);
      const messages = db.selectFrom('messages').where('session_id', '=', id);
      const later = messages.select('id').orderBy('id').limit(1).offset(Math.min(LINES_AFTER_MATCH, limit));
      const start = cursor ?? (at && (await later.where('created_at', '>=', at).executeTakeFirst())?.id);
      const lines = messages.select(['id as seq', 'role', 'text', 'call', 'created_at']).as('lines');
      return pageOf(db.selectFrom(lines).selectAll(), { limit, cursor: String(start ?? '') }, (row) => ({
        id: String(row.seq),
        role: row.role,
        text: row.call ? row.text.slice(0, TOOL_RESULT_CHARACTERS) : row.text,
        tool: row.call && JSON.parse(row.call).name,
        at: row.created_at,
      }));
    },
  );
}
