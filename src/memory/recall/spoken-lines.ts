import type { SelectQueryBuilder } from 'kysely';
import type { Database, Tables } from '../../db/schema.ts';

export interface Line {
  id: number;
  role: Tables['messages']['role'];
  text: string;
  untrusted: number;
}

/** What the owner and the companion said in a chat, without tools' results and events. */
export const spokenLines = (db: Database, chatId: string): SelectQueryBuilder<Tables, 'messages', Line> =>
  db
    .selectFrom('messages')
    .select(['id', 'role', 'text', 'untrusted'])
    .where('session_id', '=', chatId)
    .where('role', 'in', ['user', 'assistant']);

/** On one line, so that a message cannot pass for several. */
export function shorten(text: string, most: number): string {
  const line = text
    .slice(0, 2 * most)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line;
}

export const quoteLine = ({ role, text }: Line, most: number): string =>
  `${role === 'user' ? 'Owner' : 'Assistant'}: ${shorten(text, most)}`;
