import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

/** Writes rows, as lists by table, into a running Beckon's database: a past that would take too long to live through. */
export function plant(beckon, tables) {
  const db = new Sqlite(join(beckon.home, 'beckon.db'));
  db.transaction(() => {
    for (const [table, rows] of Object.entries(tables)) {
      const columns = Object.keys(rows[0]);
      const insert = db.prepare(`insert into ${table} (${columns}) values (${columns.map((name) => `@${name}`)})`);
      for (const row of rows) insert.run(row);
    }
  }).immediate();
  db.close();
}

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

/** Chats, given as lists of lines by name, the most recent first. A chat's id is `chat-` and its position. */
export function plantChats(beckon, chats) {
  const [sessions, messages] = [[], []];
  for (const [index, [name, lines]] of Object.entries(chats).entries()) {
    const id = `chat-${index}`;
    const at = (line) => hoursAgo(1 + index * 9 + (lines.length - line) / 600);
    sessions.push({ id, name, created_at: at(0), last_active_at: at(lines.length) });
    for (const [line, text] of lines.entries()) {
      messages.push({ session_id: id, role: line % 2 ? 'assistant' : 'user', text, created_at: at(line) });
    }
  }
  plant(beckon, { sessions, messages });
}

export const plantFacts = (beckon, facts) =>
  plant(beckon, {
    facts: facts.map(([fact, category = 'general'], index) => ({
      id: `fact-${index}`,
      fact,
      gist: fact,
      category,
      confidence: 1,
      created_at: hoursAgo(1 + index * 7),
    })),
  });
