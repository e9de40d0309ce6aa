import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { factRow, INDEXING_QUEUE } from '../../src/memory/facts/fact-row.ts';
import type { Ids } from './things.ts';

type Row = Record<string, unknown>;

const SIZE = { messages: 100_000, longChat: 5000, chat: 20, facts: 2000, runs: 100_000, others: 5000 };
/** Runs are kept for 30 days, and a planted home for a week. */
const RUN_DAYS = 20;
const DIMENSIONS = 384;
const SUBJECTS = 'garden,kitchen,bicycle,holiday,invoice,concert,dentist,novel,recipe,roof,piano,marathon'.split(',');
const PEOPLE = 'Ann,Boris,Chloe,Dev,Elif,Femi,Greta,Hugo,Ines,Jun,Kofi'.split(',');
const VERBS = 'asked about,paid for,worries about,has plans for,wrote about,is proud of,forgot'.split(',');

const sentence = (n: number): string =>
  `${PEOPLE[n % PEOPLE.length]} ${VERBS[n % VERBS.length]} the ${SUBJECTS[n % SUBJECTS.length]} ${(n * 7919) % 20_011}`;
const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();

/**
 * Writes a long past into a furnished home that is not running. The furnished chat becomes the long one. Runs, visitors,
 * deliveries and notifications are copies of the real ones.
 */
export function plantPast(home: string, ids: Ids): void {
  const db = new Sqlite(join(home, 'beckon.db'));

  function insert(table: string, count: number, rowAt: (n: number) => Row): void {
    const columns = Object.keys(rowAt(0));
    const statement = db.prepare(`insert into ${table} (${columns}) values (${columns.map((name) => `@${name}`)})`);
    for (let n = 0; n < count; n++) statement.run(rowAt(n));
  }
  function copy(table: string, [column, id]: [string, unknown], count: number, changeAt: (n: number) => Row): void {
    for (const row of db.prepare<unknown[], Row>(`select * from ${table} where ${column} = ?`).all(id)) {
      // A listed table numbers its own rows.
      if (column === 'id') delete row.seq;
      insert(table, count, (n) => ({ ...row, ...changeAt(n) }));
    }
  }

  db.transaction(() => {
    const old = SIZE.messages - SIZE.longChat;
    const saidAt = (n: number): string => daysAgo(700 * (1 - n / SIZE.messages));
    insert('sessions', old / SIZE.chat, (n) => {
      const at = saidAt(n * SIZE.chat);
      return { id: `old-${n}`, name: sentence(n), created_at: at, last_active_at: at };
    });
    insert('messages', SIZE.messages, (n) => ({
      session_id: n < old ? `old-${Math.floor(n / SIZE.chat)}` : ids.chats,
      role: n % 2 ? 'assistant' : 'user',
      text: n % 2 ? `I see. You told me that ${sentence(n + 5)}. How did that go?` : `${sentence(n)} today.`,
      created_at: saidAt(n),
    }));
    // They have been read for facts, and summed up.
    db.exec(`insert or replace into learning_cursor (id, message_id) select 1, max(id) from messages;
      insert or replace into chat_summaries (session_id, at, text) select id, last_active_at, name from sessions`);
    insert('facts', SIZE.facts, (n) => ({ ...factRow({ fact: `${sentence(n)}.` }), unindexed: 1 }));

    copy('runs', ['id', ids.runs], SIZE.runs, (n) => {
      const at = daysAgo(RUN_DAYS * (1 - n / SIZE.runs));
      return { id: `run_old${n}`, created_at: at, finished_at: at };
    });
    copy('run_steps', ['run_id', ids.runs], SIZE.runs, (n) => ({ run_id: `run_old${n}` }));
    copy('notifications', ['id', ids.notifications], SIZE.others, (n) => ({
      id: `old${n}`,
      shown: 1,
      announced: 1,
      mailed: 1,
    }));
    copy('deliveries', ['id', ids.deliveries], SIZE.others, (n) => ({
      id: `old${n}`,
      order_key: `old${n}`,
      session_id: `old${n}`,
    }));
    copy('visitor_sessions', ['id', ids.sessions], SIZE.others, (n) => ({
      id: `old${n}`,
      seq: 100 + n,
      activity: 100 + n,
    }));
    copy('visitor_messages', ['session_id', ids.sessions], SIZE.others, (n) => ({ session_id: `old${n}` }));
    db.prepare("insert or replace into jobs (queue, key, due_at) values (?, 'all', 0)").run(INDEXING_QUEUE);
  })();
  db.close();
}

/** The model would take an hour over the planted texts, so each gets a random vector, which costs as much to search. */
export function plantVectors(home: string): void {
  const db = new Sqlite(join(home, 'beckon.db'));
  db.exec(`insert or ignore into search_vectors (entry, collection, vector)
      select entry, collection, randomblob(${DIMENSIONS})
      from search_backlog join search_entries on id = entry;
    delete from search_backlog`);
  db.close();
}
