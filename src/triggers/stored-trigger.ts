import type { Selectable } from 'kysely';
import type { Database, Tables } from '../db/schema.ts';
import type { TriggerFields } from '../protocol/triggers.ts';
import { HttpError } from '../server/http-error.ts';

type Row = Selectable<Tables['triggers']>;

/** Holds the secrets, so it is never sent as it is. */
export type StoredTrigger = Omit<Row, 'fields'> & { fields: TriggerFields };

export const fromRow = (row: Row): StoredTrigger => ({ ...row, fields: JSON.parse(row.fields) });

export async function findTrigger(db: Database, id: string): Promise<StoredTrigger | undefined> {
  const row = await db.selectFrom('triggers').selectAll().where('id', '=', id).executeTakeFirst();
  return row && fromRow(row);
}

export async function setTrigger(db: Database, id: string, values: Partial<Row>): Promise<void> {
  await db.updateTable('triggers').set(values).where('id', '=', id).execute();
}

/** Those that a signal may be signed with now. */
export const secretsOf = ({ secret, old_secret, old_secret_until }: StoredTrigger): string[] =>
  old_secret !== null && Date.now() < Number(old_secret_until) ? [secret, old_secret] : [secret];

export const noSuchTrigger = (): HttpError =>
  new HttpError(404, 'There is no trigger with this id. It may have been deleted.');
