import type { Commit } from '../../db/group-commit.ts';
import type { Database } from '../../db/schema.ts';
import type { Collection } from '../../search/open-search.ts';
import { timeFormat } from './time-format.ts';

export interface MessageIndex {
  /** Resolves once every stored message can be found. The newest are indexed first. */
  catchUp(): Promise<void>;
  stop(): Promise<void>;
}

export interface MessageIndexParts {
  db: Database;
  commit: Commit;
  chats: Collection;
  /** The owner's time zone. A message is found by the name of its month and year too. */
  zone(): string;
  /** Runs in each transaction that indexes something. */
  onIndexed(trx: Database): Promise<void>;
}

const BATCH = { messages: 40, characters: 8000 };
/** Up to 800 characters, ending where a sentence or else a word does. */
const PART = /.{1,800}$|.{400,799}[.!?。\n]\s|.{400,799}\s|.{800}/gsu;

export const messageIdOf = (key: string): number => Number.parseInt(key, 10);

export function indexMessages({ db, commit, chats, zone, onIndexed }: MessageIndexParts): MessageIndex {
  const monthOf = timeFormat({ month: 'long', year: 'numeric' }, zone);
  let running = Promise.resolve();
  let stopped = false;

  async function indexBatch(trx: Database): Promise<void> {
    const newest = trx
      .selectFrom('recall_backlog')
      .select('message_id')
      .orderBy('message_id', 'desc')
      .limit(BATCH.messages);
    const rows = await trx
      .selectFrom('messages')
      .select(['id', 'session_id', 'text', 'created_at'])
      .where('id', 'in', newest)
      .orderBy('id', 'desc')
      .execute();
    let characters = 0;
    const batch = rows.filter(({ text }, at) => {
      characters += text.length;
      return at === 0 || characters <= BATCH.characters;
    });
    for (const [chatId, messages] of Map.groupBy(batch, (message) => message.session_id)) {
      const entries = messages.flatMap(({ id, text, created_at }) =>
        (text.match(PART) ?? []).map((part, at) => ({ key: `${id}.${at}`, text: part, tags: monthOf(created_at) })),
      );
      await chats.add(trx, chatId, entries);
    }
    const done = trx.deleteFrom('recall_backlog').where('message_id', '>=', batch.at(-1)?.id ?? 0);
    await done.execute();
    await onIndexed(trx);
  }

  async function drain(): Promise<void> {
    while (!stopped && (await db.selectFrom('recall_backlog').select('message_id').limit(1).executeTakeFirst())) {
      await commit(indexBatch);
    }
  }

  return {
    catchUp() {
      running = running.then(drain, drain);
      return running;
    },
    async stop() {
      stopped = true;
      await running.catch(() => {});
    },
  };
}
