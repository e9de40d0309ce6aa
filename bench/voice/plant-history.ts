import { mkdirSync } from 'node:fs';
import { openDatabase } from '../../src/db/open-database.ts';
import type { Clip } from './clips.ts';

const CHAT_MESSAGES = 20;

/** Fills a home with old chats, made of the clips' own words so that they match what will be said. */
export async function plantHistory(home: string, clips: Clip[], messages: number): Promise<void> {
  mkdirSync(home, { recursive: true });
  const db = await openDatabase(home);
  await db.transaction().execute(async (trx) => {
    for (let chat = 0; chat * CHAT_MESSAGES < messages; chat++) {
      const [id, at] = [`old-${chat}`, new Date(Date.UTC(2020, 0, 1, chat)).toISOString()];
      await trx.insertInto('sessions').values({ id, name: id, created_at: at, last_active_at: at }).execute();
      const rows = Array.from({ length: CHAT_MESSAGES }, (_, line) => {
        const { text, reply } = clips[(chat * 7 + line) % clips.length] as Clip;
        const role = line % 2 ? ('assistant' as const) : ('user' as const);
        return { session_id: id, role, text: `${line % 2 ? reply : text} ${chat}`, created_at: at };
      });
      await trx.insertInto('messages').values(rows).execute();
    }
    // They have been read for facts already.
    const last = trx.selectFrom('messages').select(({ fn }) => fn.max('id').as('id'));
    await trx.insertInto('learning_cursor').values({ id: 1, message_id: last }).execute();
  });
  await db.destroy();
}
